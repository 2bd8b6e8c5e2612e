from featsel_ui import shell
from featsel_ui.method_page import method_page

shell.ensure()
method_page("filter", "Score each column without fitting a model: quick, and a good first look.")
