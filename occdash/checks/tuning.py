"""Every number that can move a score or a reason, with its meaning and its origin.

An origin is a benchmark on which the number was chosen (accuracy, slips, logs, series), the plain cases among the tests
(cases), a limit on time or memory (cost), or a convention. None is known to be the best value. After changing one,
raise `checks.REVISION` and run the benchmarks of docs/accuracy.md.
"""

# Terms that several checks share

USUAL = (0.05, 0.95)  # The quantiles that a reason calls "usually". Convention.
BULK = (0.1, 0.9)  # The quantiles between which a spread is measured, so that faults have no say. Convention.
RARE = 0.02  # The share of the rows below which a blank, a value or an exception is rare. Slips.
SMALLEST_GROUP = 5  # The rows that it takes to be compared among themselves. Convention.
NEARLY_ALL_OF_A_GROUP = 0.75  # The share of a group's rows that speaks for the group. Cases.
FEWEST_FOR_A_RULE = 24  # The rows that must bear out a relation, a dependency or an order. Cases.
BEYOND_CHANCE = 10  # A rule is broken so many times less often than it would be among unrelated cells. Cases.
RULE_BONUS = 4.0  # Added to the surprise of a broken rule, which has no near misses. Slips.
TELLING = 4.6  # The surprise of one row in a hundred. From there on a test is worth a reason. Convention.

# Which rows are learnt from

CONTAMINATION = 0.03  # In rows said to be normal, a larger cluster is taken at its word. Cases.
UNLABELLED_CONTAMINATION = 0.085  # In unlabelled rows, a cluster of a tenth is a subgroup, and no fault. Cases.
NAMED_SUBGROUP = 0.025  # So is one of 3% that shares a category. Cases.
UNLABELLED_MISSING_CODE = 0.1  # There a repeated wild value is a missing-value code from this share on. Cases.
GROSS = 4.0  # Added to log(rows), it is the surprise that one faultless table in fifty has a row above. Convention.
MILDER_CASE = 6.0  # Where several rows fail a test grossly, those within this surprise of gross go with them. Cases.
FEWEST_OF_A_KIND = 3  # How many rows are "several". Cases.
MOST_SCREENED = 3  # Times the contamination. If more rows seem gross, the checks do not suit the table. Accuracy.
REACH_MARGIN = 1.15  # Screening looks for so many times as many neighbours as the largest cluster holds. Cases.
LEAST_REACH_SPREAD = 0.1  # As a share of the median reach, which hardly varies where rows lie evenly. Cases.
RECURRING = 0.005  # In a log, faults that make up this share and keep returning are part of its running. Logs.
CORE_SHARE = 0.8  # The share of unlabelled rows that the detector learns from. Accuracy.
CORE_NEIGHBOURS = 16  # The neighbours that it takes there, so that a few outliers cannot hide each other. Accuracy.
FINER_DETAIL = 0.7  # More rows are fitted if four times as many bring neighbours this much nearer. Accuracy.
OFTEN_COPIED = 0.1  # Where this share of the rows are copies, a new copy is no sign of having been learnt. Cases.

# From surprises to a score and a flag

PENALTY = 1.0  # Taken off a check's surprises, so that it raises fewer alarms than the all-round check. Accuracy.
PENALTIES = {  # The checks that have another. Logs.
    "shift": 0.0,
    "noise": 0.0,
    "shape": 0.0,
}
OFTEN_FAILED = 0.03  # A check is discounted if this share of normal rows fail it worse than it expects. Accuracy.
FULL_SAY = 4.0  # Below this net surprise a check's say fades, so that the detector orders ordinary rows. Accuracy.
FULL_SAY_WITH_OUTLIERS = 7.0  # The same where known outliers have made the detector the better judge. Accuracy.
FADING = 3.0  # How many times as fast as the surprise it fades. Accuracy.
LINEAR_SCORES = 20.0  # Beyond this a score grows as its logarithm, to stay readable. Convention.
STANDS_OUT = 6.5  # The score from which a row of an unlabelled table is flagged. Cases.
STANDS_OUT_GROWTH = 0.8  # In a large table, that is this share of log(rows). Cases.
BEYOND_HELD = 2.0  # How far above all held-out scores a p-value starts to fall below what they measure. Cases.
LOG_MARGIN = 1.8  # On a log, surprises are divided by this, since a healthy machine does not stay as it was. Logs.
OWN_LOG_MARGIN = 1.4  # The same where a log is judged against the whole of itself. Cases.
SHORT_HISTORY_MARGIN = 6.0  # Added to that, over the square root of the history's independent rows. Logs.

# Tails

LEAST_SHAPE = 0.1  # No tail is taken to be quite as light as a bell curve's. Slips.
LEAST_LOG_RESIDUAL_SHAPE = 0.3  # The same for a log's relations, which few independent rows bear out. Logs.
LEAST_DISTANCE_SHAPE = 0.3  # The same for distances. Cases.
MOST_SHAPE = 2.5  # The longest tail. Cases.
MOST_COMMON_SHAPE = 0.6  # The most that a column takes over from the shapes of the others. Cases.
TAIL_DEPTH = 1 / 3  # Times the square root of the rows: how many lie beyond the deepest fitted quantile. Slips.
FEWEST_BEYOND = 2.5  # And how many at the least. Cases.
FEWEST_FOR_A_TAIL = 8  # With fewer values, a column is not tested. Cases.
CLUSTER_STEP = 0.75  # The ratio between the sizes of cluster that are tried. Cost.
CLUSTER_MEMBER = 1.0  # Added to log(rows), the surprise from which a value belongs to a gross cluster. Cases.
NEGLIGIBLE_SPREADS = 1.5  # A value that is fewer spreads above the median decides no score. Cost.
POWER_TAIL_SHARE = 0.1  # The share of a column that makes its Pareto tail. Convention.
POWER_TAIL_ROWS = 24  # And the most rows. With fewer than half as many, there is none. Slips.
POWER_TAIL_RISE = 6  # Its index is measured up to the rank that is so many times nearer the top. Slips.
LEAST_POWER_INDEX = 0.12  # The lightest Pareto tail. Slips.
POWER_TAIL_EVIDENCE = 0.7  # What each of its rows is worth, beside one in a maximum-likelihood fit. Slips.
CAUTION = 0.8  # The weight of the Pareto tail of the detector's distances, where it is the more cautious. Cases.

# Values, blanks and categories

SKEWNESS_QUANTILES = (0.05, 0.15, 0.5, 0.85, 0.95)  # They decide whether to take logarithms. Slips.
LOGARITHM_KNEE = 0.1  # Below this share of a column's least value, its logarithmic scale is straight. Slips.
EFFECTIVE_EXTREMES = 0.25  # Pareto tails are so cautious that each counts as this much of a test. Slips.
TELLING_GROUPS = 0.15  # The share of a column's variance that categories must explain to be its groups. Slips.
GROUP_PENALTY = 3  # Times the share that as many random groups would explain, which is taken off. Cases.
BORROWED_ROWS = 6  # A group's spread leans on the pooled one, as if on so many more rows. Cases.
MODE_PERCENTILES = 7  # The percent of the rows on either side with which a gap is compared. Cases.
MODE_GAP = 1.5  # How many times as wide as those a gap between modes is. Cases.
BLANK_BONUS = 1.5  # The weight of how much rarer than rare a blank is. Slips.
UNREAD_BONUS = 8.0  # What cannot be read is suspect, however often it happens. Cases.
MOST_CODES = 30  # A column of numbers with more distinct values holds no codes. Cases.
CODE_RATIO = 30  # Each code has so many times as many rows as all other numbers together. Cases.
COUNT_THINNING = 0.25  # Consecutive numbers are counts if their frequency falls to this share. Cases.
MOST_RARITY_BONUS = 4.0  # The most that a value gains from being far rarer than the next rarest. Slips.
MISSPELT_BONUS = 5.0  # What it gains from being a misspelling. Slips.
MISSPELT_RATIO = 10  # The right spelling is so many times as common. Cases.
ONE_EDIT = range(4, 61)  # The lengths of text in which one wrong letter is looked for. Cases, and cost.
TWO_EDITS = range(7, 25)  # And two. Slips, and cost.

# Relations and rules

MOST_NOT_POSITIVE = 0.01  # A column with a larger share of values up to 0 gets no logarithm. Slips.
LOGARITHM_FLOOR = 0.001  # Under a logarithm, 0 stands for this share of the column's least value. Slips.
SMALL_COUNT = 10  # Whole numbers that start below this are counts. Cases.
TERM_PENALTY = 6.0  # Added to 2 log(terms), the least chi-square with which a term joins a regression. Accuracy.
ROWS_FOR_A_TERM = 8  # The rows that a regression needs for each term. Convention.
USUAL_RESIDUAL = 0.8  # The quantile of the residuals' sizes that a regression's later fits go by. Slips.
TRIMMED_RESIDUAL = 5.0  # They leave out residuals of so many times that. Slips.
MOST_TRIMMED_RESIDUALS = 0.15  # In at most this share of the rows. Slips.
TELLING_RELATION = 0.7  # A relation is tested if it leaves less than this share of a column's spread. Accuracy.
TIGHT_RELATION = 0.1  # And it is printed as a rule if it leaves less than this. Convention.
WHOLE_SLOPE = 0.1  # A regression suggests a formula if its slopes are this near 1, -1 or 0. Cases.
FORMULA_KEPT = 0.9  # The share of the rows that must keep a formula. Cases.
FORMULA_KEPT_BY_CHANCE = 0.2  # The most that may keep it with another row's result. Cases.
SURE_MISS = 100  # Beyond so many times what rounding explains, one miss is as sure as another. Cases.
DEPENDENCY_BROKEN = 0.03  # The share of the rows that may break a dependency. Cases.
FACT_BROKEN = 0.12  # The same for a repeated fact: text, or settled by text, that hardly agrees by chance. Cases.
FACT_AGREEMENT = 0.1  # How often two unrelated rows may agree in it. Cases.
MOST_FACT_BONUS = 4.0  # The most that a value gains from departing from such a fact, and being no group's. Cases.
KEYS_FOR_A_COLUMN = 3  # The finest so many of the columns that settle it get a vote. Cost.
MOST_NUMERIC_KEYS = 10  # So many columns of whole numbers with many values are tried as keys. Cost.
FEWEST_VOTES = 3  # The rows that must agree before another can disagree. Cases.
BOUND_CROWDING = 0.3  # Under a bound, a low quantile of the leads is at most this share of a higher one. Cases.

# Dates and double entries

LEAST_DATE_GAP = 28  # The days by which a date must lie apart, however short the period of the others. Cases.
NEW_DATE_GAP = 25 * 365  # The same for a date of another table. Convention.
FAR_DATE_BONUS = 2.0  # Added to the surprise of a far date, so that it stands out in a small table too. Cases.
TWIN_BONUS = 2.0  # The same for a double entry. Cases.
MOST_COPIES = 0.05  # A larger share of copies is the table's nature, unless their ids repeat too. Cases.
MOST_NEAR_COPY_COLUMNS = 20  # Near copies are counted for so many columns, those with the most repeats. Cost.

# What is expected at a time

FEWEST_CYCLES = 2.5  # A series must span so many cycles to show one. Cases.
FEWEST_IN_A_CYCLE = 3.5  # And have so many lines in each, as four quarters just do. Convention.
TELLING_CYCLE = 0.85  # A cycle must leave less than this share of the mean error in the other cycles. Series.
PHASE_SMOOTHING = (1, 3, 9, 27)  # The numbers of phases that a profile may be averaged over. Series.
FEWEST_PHASES = 12  # It must keep so many separate ones. Series.
MOST_PHASES = 2016  # Those of a week in steps of five minutes. Cost.
LEAST_PHASE_SPREAD = 0.7  # No phase is taken to be calmer than this share of the average. Cases.
WIDE_RATIO = 1.5  # A number may get a logarithmic scale if its usual range spans this ratio. Series.
GROSS_DEPARTURE = 3.0  # Times what nine in ten stay within. Nothing is expected from such a neighbour. Cases.
NEIGHBOURS = 3  # A value is foretold from so many lines on a side. Series.
ECHOES = 3  # And from so many cycles. Series.
LEAST_SINGULAR = 1e-4  # Those regressions ignore directions with less than this share of the spread. Convention.
LOCAL_WINDOW = 32  # A miss is set against those of so many lines on a side. Series.
LEAST_LOCAL_SCALE = 0.5  # Their scale is at least this share of the whole history's. Series.
SPIKE = 7.0  # A value that misses by so many scales is replaced by its expectation. Series.
LEAST_MISS_LIMIT = 4.4  # In scales. One in a hundred passes it if misses follow a bell curve. Series.
MISS_INDEX = 8.0  # The surprise gained as a miss grows e times as large. Series.
LEAST_DEPARTURE_SPREAD = 0.4  # In units of what nine in ten stay within. A bell curve has about that. Cases.
TREND_WANDER = 6.0  # A trend's bounds lie so many times as far out as the history strayed from it. Logs.
TREND_DOUBT = 0.5  # They widen by this share of its own pace. Series.
DRIFT_SURPRISE = 10.0  # The surprise gained as a value gets e times as far outside those bounds. Cases.
DRIFT_KNEE = 0.25  # That counts from this share of their margin. Cases.

# Lasting faults in an unlabelled log

LEVEL_BLOCK = 4  # Levels are the medians of so many lines, at the least. Cases.
MOST_LEVEL_BLOCKS = 250  # A longer series has longer blocks. Cases.
MAJORITY = 0.45  # The share of the levels that the normal line must fit. Cases.
AS_STEADY = 1.5  # An earlier line wins unless its spread is so many times another's. Cases.
USUAL_LEVEL = 3.0  # In standard deviations, how far from that line a level may be normal. Convention.
FAULTY_LEVEL = 5.0  # And from where it is a fault, or a change is abrupt. Series.
FAULT_EDGE = 0.08  # A fault without a step is abrupt if it comes and goes within this share of its length. Cases.
FAULT_RISE = 0.75  # At both ends it must move by this share of its depth. Cases.
STEADY_STEPS = 0.7  # A level is steady if its mean step is this share of its deviation. Without memory it is 1.1.
MOST_LASTING_FAULTS = 8  # What happens more often is a state of the machine. Cases.
MOST_FAULTY = 0.65  # The share of a series that may be kept out of its reference. Cases.

# Logs

MEMORY = 400  # No window spans more rows, and no cycle whose echo is looked for. Cost.
LATELY = 8  # The rows that count as the latest. Logs.
PAUSE = 20  # After so many usual steps without a row, a log starts afresh, and an episode ends. Cases.
DRIFT_STRETCHES = 6  # A history is cut into so many stretches, to see whether a column drifts. Logs.
DRIFT_VARIANCE = 0.3  # The share of a drifting column's variance that lies between them. Logs.
DRIFT_RANGE = 0.02  # The share by which its range moves between the history's halves. Logs.
TREND_SHARE = 0.05  # Its moving level spans this share of the history. Logs.
TREND_WINDOWS = (8, 256)  # But so many rows at the least, and at the most. Logs.
SIGNAL_RANGE = (0.002, 0.998)  # The quantiles that count as a history's range. Logs.
GROSS_READING = 1.5  # The standard deviations beyond that range from which a reading is gross. Cases.
GROSS_SPIKE = 4.0  # So is one that misses its expectation by so many times the range of the misses. Cases.
CONTROL_QUANTILE = 0.99  # The quantile of a history's windows that a control limit starts from. Convention.
CONTROL_LIMITS = {  # Its least value, its margin, and the weight of a short history. Logs.
    "shift": (0.5, 1.0, 10.0),
    "noise": (0.5, 1.35, 4.8),
    "shape": (0.1, 1.25, 2.25),
}
AFTERMATH = 0.95  # The share of its limit that a window reaches with a fault that is over. Logs.
BORNE_OUT = 2.5  # A long window counts for at most so many times what a shorter one shows of it. Cases.
SHIFT_WEIGHT = 0.8  # Of its surprises. Healthy machines shift more often than they do anything else. Logs.
SHIFT_WINDOWS = (8, 32, 128)  # In rows. Logs.
SHIFT_RIDGE = 0.02  # The share of each variance that is added to the averages' covariance. Logs.
NOISE_WINDOWS = (32, 128)  # In rows. Logs.
NOISE_FLOOR = 0.01  # A window with less than this share of the usual mean square is simply still. Logs.
LEAST_NOISE_RANGE = 0.2  # Added to the usual range of the logarithm of that mean square. Logs.
SHAPE_VALUES = 64  # The values in a shape, of all columns together. Logs.
FEWEST_SHAPES = 3  # The separate shapes that a history must hold. Cases.
LONGEST_STILL = 50  # A sensor that ever stood still for so many rows cannot be called stuck. Logs.
STUCK_GROWTH = 10  # The surprise gained as a run grows e times as long. Logs.
STEP_WINDOW = 4  # The rows before and after a step that are compared. Cases.
CLEAR_STEP = 2.0  # A clear step is so many times one at the control quantile. Cases.

# Episodes

FLAGGED_IN_AN_EPISODE = 0.6  # The share of an episode's rows that is expected to be flagged. Logs.
LEAST_EPISODE_RATE = 0.01  # Flags come in runs, so a lower false-alarm rate makes them no more telling. Logs.
EPISODE_EVIDENCE = 2.5  # Added to log(rows), the log likelihood ratio from which a run is no chance. Cases.
LULL = 32  # So many rows without a flag do not end an episode. Logs.
LULL_SHARE = 0.25  # Nor does this share of its length. Logs.
LONG_EPISODE = 100  # From so many flags on, a log's episode needs no strong ones. Logs.
STRONG_FLAG = 3.0  # In an unlabelled log, a flag is strong from this far above the score that stands out. Logs.
RAISED_SCORE = 1.5  # Few rows of a healthy log score more. An episode begins where scores rose above it. Cases.

# Reasons

WORTH_ADDING = 5.0  # The surprise, net of the number of tests, with which a second finding is told. Cases.
MOST_NAMED = 3  # The most findings in a reason, and the most columns in a finding. Convention.
MOST_PRINTED_RULES = 4  # Of each check. Convention.
SIMILAR_ROWS = 3  # The normal rows that are shown beside a suspect one. Convention.
COMPARED_NEIGHBOURS = 12  # The normal rows with which a row is compared to find its odd column. Cases.
LEAST_SQUARED_DISTANCE = 0.01  # Nearer than this, all neighbours are equally near. Cases.
CLEARLY_OUTSIDE = 0.25  # The share of their range by which an odd value lies outside it. Cases.
SHARE_OF_BLAME = 1 / 3  # A column is named beside the worst one from this share of its blame. Convention.

# Reviews

BASE_LOG_ODDS = -5.5  # That a typical row is an outlier. Accuracy.
ANSWER_KERNEL = (7.0, 5.0, 1.0)  # What an answer says of rows near it, along its direction, and anywhere. Accuracy.
ANSWER_VALUES = 1.2  # The weight there of a row's values, beside their ranks. Accuracy.
ANSWER_VIEWS = 0.65  # The weight of how the detector sees it. Accuracy.
ANSWER_SCORE = 0.45  # The weight of its score. Accuracy.
ANSWER_CHECKS = 0.5  # The weight of the other checks' surprises. Accuracy.
SLIGHT = 2.0  # A net surprise up to this says nothing of a row's kind. Accuracy.
DOUBTFUL = 0.6  # The log odds of being an outlier from which an open row is not learnt as normal. Accuracy.
DRY_SPELL = 15  # After so many answers of "normal" on end, the hint to stop is given. Convention.

# Limits on time and memory. All: cost.

SAMPLE_ROWS = 4000  # Checks learn what is usual from so many rows.
DETECTOR_ROWS = 2000  # The detector is fitted on so many.
KEPT_ROWS = 10_000  # A model keeps and counts so many, and fits its detector on them where that shows finer detail.
CALIBRATION_ROWS = 200_000  # So many are held out to measure false-alarm rates.
LEARNT_CELLS = 4_000_000  # Wide tables are learnt from fewer rows, with so many cells.
FEWEST_LEARNT_ROWS = 300  # But not from fewer than these.
LANDMARK_ROWS = 600  # Screening measures distances to so many rows.
REGRESSION_ROWS = 2000  # Regressions are fitted on so many.
ORDERED_ROWS = 1000  # Orders are sought in so many.
KNOWN_SHAPES = 1500  # A shape is compared with so many.
FOLDS = 5  # Cross-fitting has so many folds, or two where half of the rows are enough to learn from.
TRIMMING_ROUNDS = 3  # A regression is fitted up to so many times.
MOST_TERMS = 24  # With up to so many terms.
MOST_COLUMNS = 150  # Relations, dependencies and signals are sought among so many columns.
MOST_ORDERED_COLUMNS = 60  # And orders among so many.
MOST_CODED_COLUMNS = 500  # More columns with few values are levels, such as pixels, and no codes.
MOST_GROUPS = 300  # A column with more common categories makes no groups.
MOST_RULES = 40  # Each check tests up to so many rules.
MOST_OUTLIERS = 1000  # A detector is given up to so many known outliers.
MOST_SOURCES = 100  # Up to so many machines or groups get a scorer of their own.
MOST_ANSWERS = 150  # The latest so many answers of each kind choose a review's next question.
QUESTION_POOL = 100_000  # It comes from so many rows: the most suspect half, and a sample of the others.
