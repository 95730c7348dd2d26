"""What English verbs, adjectives and nouns imply about the clause below them.

Only the teacher has these lists. The student learns the classes from its labels, and extends them
to words of like meaning.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Before an infinitive or a gerund with the same subject. A word that is in none of these makes an
# infinitive possible, and leaves a gerund as it is.
IMPLYING = _words(
    """make cause lead persuade convince watch prompt inspire manage happen get begin start continue
    go come use dare bother remember serve help prove turn keep finish force compel tend know show
    find demonstrate observe see hear proceed resume grow live learn love like enjoy hate prefer
    glad happy pleased proud sorry surprised sad lucky fortunate quick able delighted honored
    excited shocked first last take work combine act function stop choose elect opt astonished
    amazed easy hard difficult rush return move leave stay wait make admit be"""
)
DENYING = _words(
    """fail refuse decline neglect forget forgot omit unable unwilling deny avoid cease quit resist
    forbid prohibit powerless reluctant yet escape miss"""
)
PLANNING = _words(
    """plan intend want hope aim agree promise decide expect schedule set due prepare offer wish
    threaten vow pledge propose about willing ready eager keen slate poise mean commit determine
    determined resolve look aspire long desire project forecast anticipate arrange undertake destine
    vote contract plot conspire swear volunteer prepared anxious apply"""
)
REQUIRING = _words(
    """need have require ought suppose supposed oblige obligate ask advise order tell urge instruct
    encourage recommend request invite bind warn direct mandate suggest"""
)
# Their object is the lower verb's subject.
CAUSING = _words(
    """make cause lead force compel persuade convince prompt inspire get help see hear watch let
    allow permit enable ask tell order urge require instruct advise encourage invite oblige need
    expect want forbid"""
)
WONDERING = _words("consider try risk imagine contemplate discuss report")  # even with a gerund
# Their subject is the lower verb's, so an "it" before them is a real one.
RAISING = _words("likely unlikely able unable due about ready willing set supposed sure certain")
# "Sank before reaching port" means that it never did; "studied before moving" that she moved.
INTERRUPTING = _words(
    """die perish sink flee escape kill murder assassinate crash collapse disappear vanish stop halt
    cancel abandon abort arrest catch intercept destroy expire fail withdraw quit burn explode
    disband drown capture evaporate break interrupt"""
)

# Before a finite clause.
REPORTING = _words(
    """say tell add claim state report announce write argue believe think suggest note explain
    insist maintain contend assert allege declare warn predict estimate expect feel conclude recall
    reply answer respond remark comment observe testify complain admit acknowledge concede confirm
    agree ask wonder cry shout whisper exclaim continue suppose assume suspect guess hope fear worry
    promise speculate propose indicate show find reckon murmur mutter tweet boast charge stress
    emphasize deny doubt dispute hold rule determine decide judge consider reason post comment
    inform notify assure certify represent warrant disclose advise caution plead swear vow pledge
    affirm imply hint infer postulate posit theorize hypothesize teach read hear figure calculate
    project forecast anticipate recommend urge demand request lament joke quip protest object
    counter counsel confess clarify specify highlight reiterate repeat opine accept trust presume
    bet"""
)
FACTIVE = _words(
    """know realize realise regret discover learn notice remember forget see understand recognize
    fact glad sorry aware true clear obvious surprising amazing interesting evident mean turn happen
    happy pleased surprised love like hate appreciate lucky funny sad shame reason thing problem
    point news result difference truth reveal prove demonstrate remind mention point apparent
    disappointed upset impressed thankful grateful proud ironic remarkable striking noteworthy note
    case advantage trouble follow"""
)
REFUTING = _words("deny refute dispute reject disprove false untrue myth lie denial wrong dismiss")
DOUBTING = _words(
    """doubt fear worry imagine pretend dream suppose suspect speculate guess assume hypothesize bet
    afraid concerned possible likely unlikely probable chance possibility risk rumor rumour"""
)
HOPING = _words("hope wish promise predict expect plan intend vow pledge anticipate forecast")
DEMANDING = _words(
    """demand require request recommend urge propose ensure ask order mandate stipulate essential
    necessary important imperative vital crucial requirement recommendation advise"""
)

HEDGES = _words(
    """perhaps maybe possibly probably allegedly reportedly supposedly apparently presumably
    purportedly likely unlikely seemingly potentially arguably conceivably ostensibly reputedly"""
)
NEGATIVES = _words("no neither none nobody nothing nor nowhere never noone")
CONDITIONS = _words("if unless whether provided providing assuming lest supposing")
BELIEVING = _words(
    "think believe feel suppose guess hope expect suspect assume doubt hear estimate"
)
SUPPOSING = _words(
    """idea theory hypothesis claim hope fear assumption possibility guess belief plan allegation
    accusation suggestion notion view suspicion speculation report argument assertion concern
    impression charge perception opinion contention premise proposition threat danger feeling story
    legend statement warning expectation prediction convinced confident"""
)
CONFIRMING = _words("announce confirm show find determine establish observe admit acknowledge")
SOURCES = _words(
    """report study source official survey estimate data police legend account statement witness
    research analysis census figure expert tradition"""
)
RARELY = _words("hardly rarely seldom scarcely barely almost nearly")
OCCASIONS = _words("event point time circumstance way case means account stage sense")
HINDSIGHT = _words("later eventually often soon ultimately sometimes always usually subsequently")
MEASURING = _words("double triple halve quadruple complete finish equal")  # "almost doubled"
DEFINITE = _words("the this that these")
# Participles that do a preposition's work, and say nothing of the subject.
PREPOSITIONAL = _words(
    """assuming provided providing supposing given based compared considering starting beginning
    depending including following regarding judging speaking using relating concerning pertaining
    owing"""
)
