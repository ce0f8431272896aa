from django import template

from annotation import guidelines, lifecycle
from annotation.setup import checklist

register = template.Library()
register.filter("current_guidelines", guidelines.current)
register.filter("possible_moves", lifecycle.possible_moves)
register.filter("checklist", checklist.steps)
