"""Short live demonstrations on tables whose truth is known."""

import ast

from featsel_core.lessons.by_hand import ByHand
from featsel_core.lessons.families import Families
from featsel_core.lessons.impurity import Impurity
from featsel_core.lessons.lesson import Lesson
from featsel_core.lessons.measures import Measures
from featsel_core.lessons.peeking import Peeking
from featsel_core.lessons.shapes import Shapes
from featsel_core.lessons.sharing import Sharing
from featsel_core.lessons.together import Together

LESSONS: dict[str, type[Lesson]] = {
    kind.__name__: kind
    for kind in (Families, Shapes, Together, Sharing, Measures, Impurity, ByHand, Peeking)
}


def lesson_from(text: str) -> Lesson | None:
    """The lesson whose repr is `text`, as a link gives it; None if there is no such lesson."""
    try:
        match ast.parse(text, mode="eval").body:
            case ast.Call(ast.Name(name), [], keywords) if name in LESSONS:
                return LESSONS[name](**{str(k.arg): ast.literal_eval(k.value) for k in keywords})
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    return None
