from django import template

from annotation.setup import checklist, guidelines, lifecycle

register = template.Library()
register.filter("current_guidelines", guidelines.current)
register.filter("possible_moves", lifecycle.possible_moves)
register.filter("checklist", checklist.steps)
