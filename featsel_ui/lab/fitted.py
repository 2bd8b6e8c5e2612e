"""The controls for the model, and the fit that they describe."""

from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.messages import number
from featsel_core.regression import MODELS, GradientDescent, Model, RegressionTree, Regressor
from featsel_core.regression.judging import Judgement, judge, judging_seconds
from featsel_core.regression.kinds.curved import Curved
from featsel_core.regression.wording import strongest_effect
from featsel_ui import controls, options, settings, show
from featsel_ui.lab.bench import Bench
from featsel_ui.remembered import remembered

INSTANT_SECONDS = 0.5
# Options that are not folded away, besides the one that is chosen from the data.
_IN_VIEW = {
    "LeastSquares": {"degree"},
    "Stagewise": {"step"},
    "GradientDescent": {"scaling"},
}


@dataclass(frozen=True)
class Fitted:
    bench: Bench
    regressor: Regressor
    model: Model
    tuned: Model  # the same kind of model, left to choose its own setting

    @property
    def setting(self) -> float:
        return self.model.settings[self.regressor.dial]

    @property
    def judging_seconds(self) -> float:
        return judging_seconds([self.regressor], self.bench.data, self.bench.after)

    @property
    def strongest_effect(self) -> str:
        return remembered("strongest effect", self.model, lambda: strongest_effect(self.model))

    def answer(self, sentence: str) -> None:
        """The sentence over a chart, with the held-out score under it if that costs no wait."""
        judgement = self.judgement() if self.judging_seconds < INSTANT_SECONDS else None
        show.answer(sentence, judgement.sentence if judgement else "")

    def judgement(self) -> Judgement | None:
        bench, regressor = self.bench, self.regressor

        def work() -> Judgement:
            return judge(regressor, bench.data, after=bench.after)

        return bench.job("Cross-validating", regressor, work, self.judging_seconds)


def choose_model() -> tuple[Regressor, DeltaGenerator]:
    """The model, with its main setting left automatic; and a place for that setting's slider."""
    titles = {name: kind.title for name, kind in MODELS.items()}
    name = controls.choice("Model", "lab.model", titles)
    kind, key = MODELS[name], f"lab.{name}"
    with st.container(gap=None):
        st.caption(kind.summary)
        controls.next_button("lab.model", titles, name)
    automatic = [option for option in [_automatic(kind)] if option]
    return options.with_settings(kind, key, in_view=_IN_VIEW.get(name, ()), skip=automatic)


def fit(bench: Bench, regressor: Regressor, place: DeltaGenerator) -> Fitted | None:
    """The slider's range and default come from the automatic fit, so that one is made first."""
    tuned = _fit("Fitting", bench, regressor)
    if tuned is None:
        return None
    name = _automatic(type(regressor))
    if name is None or tuned.settings[name] is None:
        return Fitted(bench, regressor, tuned, tuned)
    with place.container(gap=None):
        value = _slider(regressor, name, tuned)
    if value == tuned.settings[name]:
        return Fitted(bench, regressor, tuned, tuned)
    regressor = replace(regressor, **{name: value})
    model = _fit("Fitting with your setting", bench, regressor)
    return Fitted(bench, regressor, model, tuned) if model else None


def _fit(label: str, bench: Bench, regressor: Regressor) -> Model | None:
    def work() -> Model:
        return regressor.fit(bench.data, after=bench.after)

    return bench.job(label, regressor, work, regressor.seconds(bench.narrowed))


def _automatic(kind: type[Regressor]) -> str | None:
    """The option that is taken from the data unless it is set."""
    return next((name for name in kind.options() if getattr(kind, name) is None), None)


def _slider(regressor: Regressor, name: str, tuned: Model) -> float:
    option, chosen = regressor.options()[name], tuned.settings[name]
    key = f"lab.{type(regressor).__name__}.{name}"
    assert option.span
    low, high = option.span
    if isinstance(regressor, GradientDescent):
        low, high = tuned.details.largest_step / 1000, max(high, 1.5 * tuned.details.largest_step)
    elif tuned.curve and not isinstance(regressor, Curved | RegressionTree):
        low, high = tuned.curve.settings.min(), tuned.curve.settings.max()
    if option.log:
        stops = controls.log_stops(low / 3, high)
        value = controls.stops(
            option.label, key, stops, chosen, help=option.help, format_func=number
        )
    else:
        value = controls.slider(
            option.label, key, int(low), int(high), chosen, help=option.help or None
        )
    if value != chosen:
        back = f"Back to automatic ({number(chosen)})"
        controls.back_button(back, lambda: settings.put(key, None))
    elif tuned.curve:
        st.caption("Chosen from the data. Move it to see why.")
    return value
