"""What a study is made of, and how one is carried out."""

from semrep.study.columns import label, note, number, phrase, word
from semrep.study.definition import Example, Remeasure, Study

__all__ = ["Example", "Remeasure", "Study", "label", "note", "number", "phrase", "word"]
