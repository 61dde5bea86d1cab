"""The ways in which a number is written, as regular expressions."""

EXPONENT = r"(?:[eE][+-]?\d+)?"
PLAIN_NUMBER = rf"[+-]?(?:\d+(?:\.\d*)?|\.\d+){EXPONENT}"
GAPS = " \xa0\u2009\u202f'’"  # spaces and apostrophes that group thousands, as in 1 234 and 1'234
SPACED = rf"[1-9]\d{{0,2}}(?:[{GAPS}]\d{{3}})+"
# A number if the decimal mark is a point, a number if it is a comma, and a different number in each case.
WITH_POINT = rf"{PLAIN_NUMBER}|[+-]?(?:[1-9]\d{{0,2}}(?:,\d{{2,3}})*,\d{{3}}|{SPACED})(?:\.\d*)?"
WITH_COMMA = rf"[+-]?(?:(?:\d+|\d*,\d+){EXPONENT}|(?:[1-9]\d{{0,2}}(?:\.\d{{3}})+|{SPACED})(?:,\d+)?)"
EITHER_WAY = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"

# Currency signs and letters are listed as ranges: Arrow compiles a pattern on every call, and Unicode
# classes such as \p{L} make that slow.
SIGNS, LETTERS = "$¢-¥฿₠-₿", "A-Za-zµÀ-žΑ-ωА-я円元원"
CURRENCY = rf"(?:[A-Z]{{0,2}}[{SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)"
UNIT = rf"(?:[%‰]|[{LETTERS}{SIGNS}°℃℉][{LETTERS}{SIGNS}°/²³·]*(?:\^?[23])?\.?)"
# Footnote marks: 11.2*, 11.2[3], 11.2 (p). Letters that are also units, such as (m), are not among them.
FOOTNOTE = r"(?: ?(?:[*†‡§#]+|[\[(](?:[a-fnpruxzEPR]|\d)[\])]|\[(?i:note )?\d+\]))+"
RAISED = "[¹²³⁰⁴-⁹ᵃ-ᵛʳ]+"  # a footnote mark only straight after a digit: m² is a unit
PLUS_MINUS = r"(?:±|\+/?[-−])"
ANY_NUMBER = (
    rf"\(?[-+−–]?[{GAPS}]*{CURRENCY}?[{GAPS}]*[-−–(]?(?:{WITH_POINT}|{WITH_COMMA})(?:[eE]−\d+|{RAISED})?"
    rf"(?: ?{UNIT}? ?{PLUS_MINUS} ?[\d.,]+{EXPONENT}\)?)?[{GAPS}]*{UNIT}?(?: [{SIGNS}])?[-)]?(?:{FOOTNOTE})?"
)
FIRST_NUMBER = rf"(?P<number>(?:\B[-−])?(?:\B\.)?\d+(?:[.,]\d+)*{EXPONENT})"
HOLDS_NUMBER = r"[\d０-９¼-¾]|(?i:^(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)"
