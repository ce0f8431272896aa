"""The few closed lists of English words that stand in for a parser."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("a an the its his her their")
PREPOSITIONS = _words(
    "of in on at to for from by with as into over after before amid against about during"
)
AUXILIARIES = _words("is are was were will would can could may might must should")
FUNCTION_WORDS = _words(
    "a an the of in on at to for from by with and or as is are was were be been has have had "
    "that this it its s said will would"
)
# Headline verbs that are seldom nouns, so "says" is here and "talks" is not.
VERBS = _words(
    """
    accept accuse acquire admit adopt agree allow announce appoint approve arrest ask become
    begin bring build buy cancel celebrate choose close complete condemn confirm consider continue
    convict create criticise criticize declare defeat defend deliver deny destroy detain die
    discover discuss dismiss elect enter expand expect explode extend fail find get give go hail
    hire hit hold improve injure introduce invest investigate join kill launch lead leave lose
    make meet oppose pass praise predict prepare propose quit raise reach receive recover reduce
    refuse reject remain reopen replace resign resume retire reveal rise say secure seek seize
    sell send sign slam sue suggest suspend take tell threaten unveil urge vow want warn welcome
    win withdraw
    """
)
