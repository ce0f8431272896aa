from django import template

from annotation import markup

register = template.Library()
register.filter("markdown", markup.render)
