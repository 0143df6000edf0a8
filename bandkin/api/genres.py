"""Genres of the collection's artists, the reasons for them, and how right they are."""

from analysis import genres as analysis
from analysis.evaluation.metrics import Costs
from analysis.evaluation.outside import MatrixLike, Outside, is_estimator, named_methods
from analysis.evidence import open_evidence
from analysis.genres import Explanation, GenreEvaluation, Recipe
from analysis.genres.classification import check_answer_options
from analysis.genres.evaluation import DEFAULT_FOLDS
from analysis.genres.methods import DEFAULT_METHOD, METHODS, TRAINED_METHOD
from analysis.table import Table
from bandkin.api.labels import GenresLike, LabelsLike, genres_from, labels_from
from bandkin.api.names import Names, names_from
from crawler.config import ConfigLike
from crawler.errors import UsageError


def classify(
    *,
    genres: GenresLike | None = None,
    train: LabelsLike | None = None,
    method: str | None = None,
    evidence: Names = None,
    vote: int = 0,
    neighbours: str | None = None,
    profile: str | None = None,
    top: int = 1,
    threshold: float | None = None,
    closed: bool = False,
    config: ConfigLike = None,
) -> Table:
    """Give each artist of the collection a genre, with a confidence.

    `genres` is a file with one label a line, or a list of labels (each a name or a tuple of
    synonyms); by default the broad genres are used. `train` is a table of artist and genre, or a
    mapping: those labels are kept, and a model learns from them. `method` names a published
    method instead of the default, and `evidence` limits the kinds that it reads. With `vote`,
    that many nearest artists, by the kind `neighbours`, join a majority vote. `profile` picks the
    stored hit counts. Each artist gets up to `top` rows; a genre below `threshold` is left out.

    An artist who fits none of the genres gets the status "other", and by default a guess is
    "unknown"; `closest` names the likeliest genre all the same. `closed` forces a choice.

        bandkin.classify(genres=["Rap/Hip-Hop", "Jazz", "Rock"]).save("genres.tsv")
    """
    check_answer_options(top, threshold)
    recipe = Recipe(method or _default(train), names_from(evidence), vote, neighbours, profile)
    listed, given = genres_from(genres), labels_from(train)
    with open_evidence(config) as stored:
        result = analysis.classify(stored, listed, recipe, given, closed=closed)
        return result.table(top=top, threshold=threshold)


def styles(
    artist: str | None = None,
    *,
    top: int | None = None,
    evidence: Names = None,
    config: ConfigLike = None,
) -> Table:
    """The fine genres of each artist, or of one, each with the chance that it applies.

    An artist gets as many as the evidence supports, best first, and at most `top`.

        bandkin.styles("Miles Davis")["style"]
    """
    with open_evidence(config) as stored:
        number = None if artist is None else stored.artists.find(artist)
        kinds = analysis.style_kinds(stored, names_from(evidence))
        return analysis.find_styles(stored, kinds).table(number, top)


def explain(
    artist: str,
    *,
    genres: GenresLike | None = None,
    train: LabelsLike | None = None,
    evidence: Names = None,
    profile: str | None = None,
    closed: bool = False,
    config: ConfigLike = None,
) -> Explanation:
    """An artist's genre and styles, each source's vote, and the tags, text and artists behind it.

    The options are those of `classify`, and so is the answer.
    """
    recipe = Recipe(_default(train), names_from(evidence), profile=profile)
    listed, given = genres_from(genres), labels_from(train)
    with open_evidence(config) as stored:
        number = stored.artists.find(artist)
        result = analysis.classify(stored, listed, recipe, given, closed=closed)
        return analysis.explain(result, number)


def evaluate_genres(
    truth: LabelsLike,
    *,
    method: str | Outside | None = None,
    features: MatrixLike | None = None,
    genres: GenresLike | None = None,
    train: LabelsLike | None = None,
    evidence: Names = None,
    vote: int = 0,
    neighbours: str | None = None,
    profile: Names = None,
    threshold: float = 0.0,
    folds: int = DEFAULT_FOLDS,
    costs: tuple[float, float] = Costs(),
    config: ConfigLike = None,
) -> GenreEvaluation:
    """Score one or more methods, each under one or more hit-count profiles, against `truth`.

    The genres default to the truth's. The method "trained" is cross-validated in `folds` folds
    on `train`, or else on the truth. `costs` are those of an error inside and outside the right
    broad genre, for the weighted accuracy. The other options are those of `classify`, which is
    always `closed` here.

    A method may be your own: a file, table or mapping of artist and genre; a matrix of scores; or
    a scikit-learn classifier, which learns from `features` or else the evidence. A mapping names
    them. `.differences()` has the paired tests.

        bandkin.evaluate_genres("truth.tsv", method=["fused", LinearSVC()]).summary()
    """
    check_answer_options(1, threshold)
    if min(costs) < 0:
        raise UsageError("--costs cannot be negative.")
    named = named_methods(method, METHODS)
    outside = {name: each for name, each in named.items() if not isinstance(each, str)}
    methods = tuple(each for each in named.values() if isinstance(each, str))
    if not methods:
        learns = train is None and any(map(is_estimator, outside.values()))
        methods = (DEFAULT_METHOD, TRAINED_METHOD) if learns else (_default(train),)
    if train is not None and TRAINED_METHOD not in methods:
        methods += (TRAINED_METHOD,)
    recipes = []
    for name in methods:
        counts_hits = name in METHODS and "hits" in METHODS[name].kinds
        for query in (counts_hits and names_from(profile)) or (None,):
            recipes.append(Recipe(name, names_from(evidence), vote, neighbours, query))
    answers, listed, given = labels_from(truth), genres_from(genres), labels_from(train)
    with open_evidence(config) as stored:
        return analysis.evaluate(
            stored,
            answers,
            recipes,
            genres=listed,
            train=given,
            folds=folds,
            threshold=threshold,
            costs=Costs(*costs),
            outside=outside,
            features=features,
        )


def _default(train: LabelsLike | None) -> str:
    return DEFAULT_METHOD if train is None else TRAINED_METHOD
