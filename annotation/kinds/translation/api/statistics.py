"""The code-mixing statistics, and the language tags behind them."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from annotation.accounts import access
from annotation.api.calls import Call, page_of
from annotation.api.routing import Download, Routes
from annotation.api.shapes import about, at, optional
from annotation.exports.downloads import PseudonymsForm
from annotation.kinds.translation import analysis, reviews
from annotation.kinds.translation.analysis import tagged_chat, word_tags
from annotation.kinds.translation.analysis.statistics import Statistics
from annotation.models import Member, Snapshot

TAG = "The code of the campaign's language, such as `hi`, or `en` or `other`."

routes = Routes("Translations", access.reviewer_of)


class StatisticsState:
    made_at: datetime | None = about("Null until there are numbers.")
    is_refreshing: bool
    failure: str


class Numbers:
    """Each group has its measures under `turns` and `summaries`."""

    language: str = about("What is mixed with English, as a BCP 47 tag.")
    tagger: str
    uses_ner: bool
    simulated: bool
    untagged: int
    in_words: dict[str, str] = about("How mixed the corpus's `turns` and `summaries` are.")
    corpus: dict[str, Any]
    translators: list[dict[str, Any]]
    draft_groups: dict[str, Any]
    agreement: Any = about("Between two translations of the same chat.")


class NumbersQuery:
    form = PseudonymsForm


class ChartQuery:
    by: str = optional("A translator's member id, `imported`, or one of the `draft_groups`.")
    part: Literal["turns", "summaries"] = "turns"


class TaggedWord:
    text: str = at("token.text")
    start: int = at("token.start", "In code points.")
    language: str = at("token.language", TAG)
    entity: str
    is_word: bool = about("Punctuation, emoji and numbers have no tag to correct.")
    corrected_by: str | None = at("correction.author.name")


class TaggedBox:
    position: int
    text: str = at("box.text")
    c_u: float
    words: list[TaggedWord]
    sentences: list[tagged_chat.Sentence] = about("Those that mix the languages.")


class Tags:
    version: int
    tagger: str
    boxes: list[TaggedBox]


class TagCorrection:
    version: int = about("As you read it. If it has changed since: 409.")
    position: int
    start: int
    language: str = about(TAG)
    everywhere: bool = optional("Also give that tag to the same word throughout the campaign.")


class WordTag:
    word: str
    language: str = about(TAG)
    covers_names: bool = about("Whether it also applies where the word was taken for a name.")
    author: str = at("author.name")


class Word:
    word: str


@routes.get("statistics/", StatisticsState)
def read_statistics_state(call: Call, member: Member) -> object:
    """See whether the statistics are up to date."""
    is_refreshing = analysis.JOB.is_active(member.campaign.pk)
    made = Snapshot.objects.filter(campaign=member.campaign).values_list("made_at", flat=True)
    failure = "" if is_refreshing else analysis.JOB.failure(member.campaign.pk)
    return {"made_at": made.first(), "is_refreshing": is_refreshing, "failure": failure}


@routes.post("statistics/refresh/", StatisticsState, status=202)
def refresh_statistics(call: Call, member: Member) -> object:
    """Have a worker make them anew. A change to any translation does so too."""
    analysis.request_refresh(member.campaign)
    return read_statistics_state(call, member)


@routes.get("statistics/numbers/", Numbers, query=NumbersQuery)
def read_statistics(call: Call, member: Member) -> HttpResponse:
    """Read the statistics, for the corpus and each translator. 404 until there are any."""
    return Statistics(member.campaign, call.request.query_params).download_numbers()


@routes.get("statistics/charts/<slug:name>.<slug:ending>", Download, query=ChartQuery)
def download_chart(call: Call, member: Member, name: str, ending: str) -> HttpResponse:
    """Download a chart of the statistics page, as `svg` or `csv`."""
    return Statistics(member.campaign, call.request.query_params).download_chart(name, ending)


@routes.get("translations/<int:pk>/tags/", Tags)
def read_tags(call: Call, member: Member, pk: int) -> object:
    """Read the language of each word of a translation."""
    tagged = tagged_chat.read(get_object_or_404(reviews.translations(member.campaign), pk=pk))
    version = tagged.current.translation.version_number
    return {"version": version, "tagger": tagged.tagger, "boxes": tagged_chat.lines(tagged)}


@routes.post("translations/<int:pk>/tags/", Tags, body=TagCorrection)
def correct_tag(call: Call, member: Member, pk: int) -> object:
    """Correct the language of the word that begins at `start` in the box at `position`."""
    translation = get_object_or_404(reviews.translations(member.campaign), pk=pk)
    tagged_chat.correct(translation, member, version_number=call.body.pop("version"), **call.body)
    return read_tags(call, member, pk)


@routes.get("statistics/word-tags/", page_of(WordTag))
def list_word_tags(call: Call, member: Member) -> object:
    """List the words that have one tag throughout the campaign."""
    return call.page(list(word_tags.WordTags.of(member.campaign).in_force.values()))


@routes.post("statistics/word-tags/undo/", body=Word)
def undo_word_tag(call: Call, member: Member) -> None:
    """Leave a word to the tagger again. Corrections of single tokens stay."""
    word_tags.give(member, call.body["word"], "")
