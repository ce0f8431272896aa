"""A missing script or stylesheet raises no error on the server, so look for each one."""

import re

from django.conf import settings

STATIC = settings.ASSETS / "static"


def test_templates_and_scripts_name_every_static_file_and_no_other():
    named = set()
    for template in (settings.ASSETS / "templates").rglob("*.html"):
        named |= {STATIC / path for path in re.findall(r"{% static '(.+?)'", template.read_text())}
    for script in STATIC.rglob("*.js"):
        imports = re.findall(r'^import .* from "(.+)";', script.read_text(), re.MULTILINE)
        named |= {(script.parent / path).resolve() for path in imports}
    ours = {path for path in named if "drf_spectacular_sidecar" not in path.parts}
    assert ours == {path for path in STATIC.rglob("*") if path.is_file()}
