"""Forms that two leads, or two tabs, may have open at once."""

from django import forms
from django.utils.safestring import SafeString


class SharedForm(forms.Form):
    """An unchanged field keeps its stored value, so a stale page cannot undo another's change.

    The page carries its starting values in hidden fields, and `initial` has the present ones.
    """

    def __getitem__(self, name: str) -> forms.BoundField:
        field = super().__getitem__(name)
        field.field.show_hidden_initial = True
        return field

    def clean(self) -> None:
        for name in self.cleaned_data.keys() - self.changed_data:
            bound = self[name]
            if bound.html_initial_name in self.data:
                stored = bound.field.prepare_value(bound.initial)
                self.cleaned_data[name] = bound.field.clean(stored)

    def starting_choices(self) -> list[SafeString]:
        """The hidden fields of radio buttons that a template draws one by one."""
        radios = (field for field in self if isinstance(field.field.widget, forms.RadioSelect))
        return [field.as_hidden(only_initial=True) for field in radios]
