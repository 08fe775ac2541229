"""Recognises texts that stand where a value would: a form's "(Please select)", "See description", or a countdown."""

import re

from ecrf.mining.candidates.properties import find_property
from ecrf.mining.candidates.words import CONNECTORS, terms

_VERBS = frozenset(
    terms(
        "select choose pick selected selection wählen auswählen wähle choisir choisissez sélectionner sélectionnez "
        "selecciona seleccione seleccionar elige elija elegir selecione selecionar escolha escolher seleziona "
        "selezionare scegli kies selecteer välj vælg velg valitse wybierz vyberte zvolte alege selectează válasszon "
        "seçiniz seçin выберите выбрать оберіть виберіть اختر בחר"
    )
)
_FILLERS = CONNECTORS | frozenset(
    terms(
        "please make a an one your no not none nothing option options variant bitte sie eine aus veuillez une votre "
        "favor una un tu opción uma um opção opzione een optie ett en alternativ opcję пожалуйста вариант"
    )
)
_UNSPACED_PROMPT = re.compile("请选择|請選擇|選択してください|お選びください|未選択|선택하세요|선택해 ?주세요")
_POINTER = re.compile(
    r"(?i)\W{0,3}(?:(?:please )?(?:see|refer to|siehe|voir|ver|veja|vedi|zie|см\.?) "
    r"(?:(?:the|la|el|a|item|product) ){0,2}(?:descri\w{2,6}|(?:artikel)?beschreibung|beschrijving|описание)"
    r"(?: below)?|(?:상품 ?)?상세 ?(?:설명|페이지|정보)? ?참[조고])\W{0,3}"
)
_COUNTDOWN = re.compile(r"(?:\d\d? ?[^\W\d]{1,4} ){2,3}\d\d? ?s")
_MAX_CHARACTERS = 50


def is_countdown(value: str) -> bool:
    """Return whether the value is the time that an offer or auction has left, such as "2h 5m 40s"."""
    return value.endswith("s") and bool(_COUNTDOWN.fullmatch(value))


def is_prompt(name: str, value: str) -> bool:
    """Return whether the value only asks the reader to choose one, or to look for it elsewhere."""
    if len(value) > _MAX_CHARACTERS:
        return False
    words = terms(value)
    if _VERBS.isdisjoint(words):
        return bool(_POINTER.fullmatch(value) or (not value.isascii() and _UNSPACED_PROMPT.search(value)))
    if value.casefold() in ("select", "selection", "selected", "pick"):  # which are also grades and brands
        return find_property(name) in ("color", "size")
    return all(word in _VERBS or word in _FILLERS or word in terms(name) or find_property(word) for word in words)
