from featsel_ui import controls, options, session, shell, show
from featsel_ui.lab import check_tab, compare_tab, fit_tab, improve_tab, predict_tab, trade_off_tab
from featsel_ui.lab.bench import choose_bench
from featsel_ui.lab.fitted import choose_model, fit

TRADE_OFF = "Bias and variance"
TABS = {
    "Fit": fit_tab,
    "Check": check_tab,
    "Improve": improve_tab,
    "Compare models": compare_tab,
    "Save and predict": predict_tab,
    TRADE_OFF: trade_off_tab,
}

shell.ensure()
shell.heading("Regression lab", "Predict a number: fit a model, see it, test it and keep it.")
own = session.ready_dataset()
side, main = show.page_columns()
with main:
    title, tab = controls.tab("lab.tab", list(TABS))
if title == TRADE_OFF:
    trade_off_tab.draw(side, tab)
    explanation = trade_off_tab.EXPLANATION
else:
    with side:
        bench = choose_bench(own)
        regressor, slider_place = choose_model()
    with tab:
        fitted = fit(bench, regressor, slider_place) if bench else None
        if fitted:
            with side:
                key = f"lab.{type(regressor).__name__}"
                options.offer_all_rows(regressor, key, fitted.tuned.notices)
        if TABS[title] is predict_tab:
            predict_tab.draw(fitted)
        elif TABS[title] is compare_tab and bench:
            compare_tab.draw(bench, fitted.regressor if fitted else regressor)
        elif fitted:
            TABS[title].draw(fitted)
    explanation = regressor.explanation if TABS[title] is fit_tab else TABS[title].EXPLANATION
with main:
    show.how_it_works(explanation)
