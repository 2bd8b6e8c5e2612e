from featsel_ui import shell
from featsel_ui.projection_page import projection_page

shell.ensure()
projection_page()
