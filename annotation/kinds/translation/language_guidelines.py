"""The default guidelines for a language other than Hinglish, which has `guidelines.md`."""

from importlib.resources import files

from corpora.codemix.languages import Language

IN_LATIN = "Use no other script. Spell as you do in a chat."
IN_OWN_SCRIPT = (
    "Write {name} in {script} script, and leave English words in Roman script. The script is how "
    "a word’s language is told, so do not write {name} in Roman letters."
)


def of(language: Language) -> str:
    if language.is_hinglish:
        return ""
    names = {"name": language.name, "script": language.script_name}
    rule = IN_LATIN if language.is_latin else IN_OWN_SCRIPT.format(**names)
    path = files("annotation.kinds.translation") / "guidelines-any-language.md"
    return path.read_text(encoding="utf-8").format(script_rule=rule, **names).strip()
