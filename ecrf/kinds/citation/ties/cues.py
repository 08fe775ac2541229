"""The words with which notes point back to a citation, introduce one, and name a place in a work."""

from ecrf.text.patterns import lazy, word_set

_NOTE = r"(?:notes?|nota|noot|not|nn?|fn|anm|anmerkung|fu(?:ß|ss)note|прим|przyp|pozn)\b\.? ?"
_EARLIER = r"(?:supra|above|ante|oben|o\.|ci-dessus|précitée?s?|préc\.|op\. ?cit\.|cit\.|cité|citado|wie|zie|как в)"
_IN_SCRIPT = r"(?![^\W\d_]|-[^\W\d_])"  # the end of a word, to which a number may be joined

# The name of a group is the cue's sort. "Ibid." means the last work, "idem" the last author, "opcit" an earlier work,
# "loccit" the same place in it, and "note" the work in the note of that number.
CUE = lazy(
    r"(?i)(?<![\w-])(?=[^\W\d])(?:"
    rf"(?P<note>(?:{_EARLIER},? ?(?:à la |alla |en la |in )?\(?{_NOTE}|(?<!\d )(?:see |s\. )?(?<=[(\[ ]){_NOTE}"
    r"(?=\d{1,4}(?:,? (?:above|supra|ci-dessus|oben)|[)\]])))(?P<number>\d{1,4})\b"
    r"(?:,? (?:above|supra|ci-dessus|oben))?)|"
    r"(?P<ibid>[iíl]b[ií]d(?:em)?(?![- ](?:verl|press))|ib(?=\.)|ebda?|ebenda|ebendort|"
    r"(?-i:[Ii]vi(?!, [A-Z]\.)|IVI(?=,))|"
    r"там же|там само|пак там|tamże|tamtéž|tamtiež|ugyanott|uo(?=\.)|sammesteds|aynı yer|ό\. ?π|שם)|"
    r"(?P<loccit>loc\.? ?cit|l\. ?cit|(?-i:l\. ?c(?=\.))|lug\. ?cit)|"
    r"(?P<opcit>(?:op|opus|opere|ouvr|ouv|ob|obra|art|o|trad|ed|éd|dz)\.? ?(?:cit(?:ée?|ato|ada|atum)?|cyt)|"
    r"(?-i:a\. ?a\. ?[Oo]|A\. ?a\. ?O|aaO|o\. ?c(?=\.)|a\. ?w(?=\.)|a\.g\.[em]|t\.a\.p|i\. ?m(?=\.))|"
    r"(?-i:cit)(?!\.? ?(?:\d{1,4}[-./]|in\b|da\b|par\b|por\b|en\b|dans\b))|(?-i:supra|précitée?s?|préc(?=\.))|"
    r"(?:указ|цит)\. ?(?:соч|раб|произв))"
    rf"){_IN_SCRIPT}\.?"
)
# Chinese, Japanese and Korean cues need no space around them.
UNSPACED_CUE = lazy(
    r"(?P<note>(?:前[掲揭引]|同前?)[書书]?[注註]? ?[(（〔\[]? ?(?P<number>\d{1,4})(?![\d頁页]) ?[)）〕\]]?)|"
    r"(?P<ibid>同上[書书注]?|同前[書书]?|同[書书]|위의 (?:책|글|논문))|"
    r"(?P<opcit>前[掲揭引](?:[書书文]|論文)?|앞의 (?:책|글|논문))"
)
IDEM = lazy(r"(?i)(?:[ií]dem|eadem|iidem|(?:id|ead|iid|dies)(?=\.)|ders|derselbe|dieselbe|она? же|tenże|taż)\b\.?")

# A signal introduces a citation, and may end a stretch of prose. Those that are also names or common words count only
# at the start.
_SIGNALS = (
    r"see|cf|cfr|confer|vgl|siehe|voir|véan?se|veja(?:-se)?|vedi|si veda(?:no)?|zie|zob|por(?=\.)|srov|jfr|см|ср|"
    r"(?:quoted|qtd\.|cited|cit\.|citato|citado|cité|zit\.|zitiert) (?:in|by|from|da|en|por|par|dans|nach|bei)|цит\. по"
)
_OPENERS = (
    r"(?:but|compare|contra|accord|e\.g|ver|vide?|(?-i:[sv])(?=\.)|s(?=\. (?:auch|dazu))|"
    r"dazu|hierzu|so|ähnlich|and|in|参见|参照)"
)
_AFTER_SIGNAL = (
    r"(?:[.,:]? ?(?:also|generally|e\.g|esp|especially|further|for example|for instance|auch|dazu|hierzu|etwa|"
    r"z\. ?b|aussi|notamment|également|anche|inoltre|también|também|ook|также)\b){0,3}[.,:]* *"
)
SIGNAL = lazy(rf"(?i)(?:^{_OPENERS}|(?=[cjpqsvzсц])(?<![\w-])(?:{_SIGNALS}))\b(?!, [A-Z]\.(?!g\.)){_AFTER_SIGNAL}")

PAGE_WORDS = r"pp?|pgs?|págs?|pagg?|pages?|at(?: pp?\.?)?|ss?|seiten?|blz|str|сс?|стр|σελ"
VOLUME_WORDS = r"vols?|volume|bd|band|t|tome|tomo|deel|т|том"
# The parts of a work that are no pages.
PART_WORDS = (
    r"§§?|¶¶?|paras?|par|ch|chaps?|chapter|cap|kap|sec|sect|section|art|cols?|sp|fols?|rn|rdnr|rz|nos?|nr|"
    r"note|anm|figs?|tab|table|pl|tav|lines?|гл|(?-i:ff?|cc?|nn?|ll?)"
)

# Folded words that say nothing of which work is meant.
FILLERS = word_set(
    "see passim et al alii and und e y i ed eds hg hrsg dir org coord others ua coll др и v vs the a an of in on "
    "le la les l de du des d der die das il lo el los las о 著 編 编"
)
# Folded words for a work that is not in print. Nothing else tells two such works of one author apart.
UNPUBLISHED = lazy(
    r"\b(?:unpubl|unveroff|inedit|ongepubl|niepubl|неопубл|submitted|forthcoming|eingereicht|soumis|to appear|"
    r"to be publ|(?:in|en|em) (?:prep|press|prensa|vorb|druck)|im (?:druck|ersch)|sous presse|a paraitre|в печати|"
    r"(?:pers|priv)\w{0,9} (?:comm|mitt)|com{1,2}unica\w{1,5} (?:pers|priv)|личное сообщ)"
)
# The folded words of "supra notes 4-6 and accompanying text", which points to a passage and not to a work.
CROSS_REFERENCE_WORDS = word_set(
    "text texte texto testo accompanying surrounding following preceding corresponding related discussion "
    "correspondant correspondiente corrispondente supra infra above below note notes nota notas n nn fn at to its also"
)
EDITION_WORDS = word_set(
    "2nd 3rd 4th 2d 2e edn edition aufl auflage ausg edizione edicion edicao rev revised repr reprint изд"
)
