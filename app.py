from featsel_ui import shell

shell.run()
