"""What a user writes today: python library_script.py KNN|IForest NORMAL.csv [NEW.csv] > scored.csv

Without NEW, the rows of the first table are scored and sorted.
"""

import sys

import pandas as pd
from sklearn.preprocessing import StandardScaler

name, *paths = sys.argv[1:]
tables = [pd.read_csv(path) for path in paths]
scaler = StandardScaler().fit(tables[0])
normal, new = scaler.transform(tables[0]), scaler.transform(tables[-1])
if name == "KNN":
    from pyod.models.knn import KNN

    scores = KNN(n_jobs=-1).fit(normal).decision_function(new)
else:
    from sklearn.ensemble import IsolationForest

    scores = -IsolationForest(n_jobs=-1, random_state=0).fit(normal).score_samples(new)
scored = tables[-1].assign(score=scores)
(scored if len(tables) > 1 else scored.sort_values("score", ascending=False)).to_csv(sys.stdout, index=False)
