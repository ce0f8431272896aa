from django import template

from annotation.setup import markup

register = template.Library()
register.filter("markdown", markup.render)
