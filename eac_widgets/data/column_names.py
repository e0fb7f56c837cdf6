"""What a column's name says about its contents."""

import re

_THINGS = (
    "row|case|sample|subject|patient|customer|client|user|person|serial|order|account|record|item|"
    "product|cell|gene|probe|plant|obs|student|employee|member|specimen"
)
TRUTH = re.compile(
    r"(\b(class(es|e)?|clase|cls|klasse|species|especie|espèce|target|truth|gt|y true)|labels?)"
    r"( id| no| code| num| true| \d+| of .*)?$"
)
GROUPING = re.compile(
    r"\b(groupe?|grupo|grp|gruppe|cat|category|type?|kind|variety|sorte|cultivar|breed|genotype|"
    r"diagnosis|outcome|segment|cluster|digit)( id| no| code| num| true| \d+| of .*)?$"
)
CIRCUMSTANCE = re.compile(
    r"\b(condition|treatment|status|region|site)( id| no| code| num| true| \d+| of .*)?$"
)
CODE = re.compile(
    r"^(gender|sex|channel|batch|plate|lane|run|wave|cohort|year|month|weekday|quarter|season|"
    r"store|branch|zone|district|country|state|department|race|ethnicity)( id| no| code)?$"
)
COUNT = re.compile(r"^(n|no|num|number) \w")
AMOUNT = re.compile(
    rf"{COUNT.pattern}|\b(count|total|amount|price|cost|paid|bid|value|income|salary|sales|revenue|"
    r"pop|population|area|size|weight|mass|age|score|rating|(bed|bath)?rooms|children)\b"
)
TIME = re.compile(r"\b(timestamp|time|date|datum|epoch)\b")
KEY = re.compile(
    rf"^id\b|\b(({_THINGS})?id|uid|zip|postcode|phone|telephone)$|^({_THINGS}) (no|nr|number)$"
)
"""An identifier, however its cells look."""
WHOLE_KEY = re.compile(
    r"\b(key|code)$|^(no|nr|number|index|idx|row|obs|case|sample|subject|patient|unnamed \d+|)$"
)
"""An identifier if its numbers are whole."""
UNIQUE_KEY = re.compile(r"\b(no|nr|num|number|identifier|serial|specimen|sample|tag|index)$")
"""An identifier if its numbers are whole and none comes twice."""
REMARK = re.compile(r"\b(remark|comment|note|description|text|memo)s?$")
UNNAMED = re.compile(r"(column |v|x)?\d+$")
COORDINATE = re.compile(r"(x|y|z|lat|latitude|lon|lng|long|longitude)$")
COMPONENT = re.compile(
    r"(x )?(pca?|comp|component|dim|umap|tsne|svd|lsi|emb|embedding|latent) ?\d+$"
)


def words(name: str) -> str:
    """The form that the patterns above match: "customer id" for CustomerID and customer_id."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
