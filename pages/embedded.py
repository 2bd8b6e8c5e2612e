from featsel_ui import shell
from featsel_ui.method_page import method_page

shell.ensure()
method_page("embedded", "Fit one model, and read off which columns it relies on.")
