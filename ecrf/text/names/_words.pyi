class Word:
    text: str
    size: int
    is_ascii: bool
    is_alpha: bool
    is_upper: bool
    is_lower: bool
    has_digit: bool
    has_stop: bool
    has_inner_capital: bool
    ends_in_stop: bool
    is_spelt_out: bool
    is_initial: bool
    is_suffix: bool
    is_particle: bool
    is_particle_in_any_case: bool

def find_word(text: str, /) -> Word: ...
def is_initial(text: str, /) -> bool: ...
def classify(text: str, /) -> str: ...
def classify_all(text: str, /) -> tuple[str, ...]: ...
