from featsel_ui import shell
from featsel_ui.method_page import method_page

shell.ensure()
method_page("wrapper", "Search for the set of columns on which a model predicts best.")
