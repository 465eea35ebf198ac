"""The values that the two papers print, with their rows in order and under Tarab's names."""

import numpy as np
import pandas as pd

from tarab.research.annotations.model import ALL


def _table(rows: list[str], columns: str, values: str) -> pd.DataFrame:
    return pd.DataFrame(np.array(values.split(), float).reshape(len(rows), -1), rows, columns.split())


TROMPA_1 = _table(
    [
        *(ALL, "preference: yes", "preference: no", "familiarity: yes", "familiarity: no", "mode: major"),
        *("mode: minor", "tempo ≥ 100", "tempo < 100", "danceability ≥ 0.35", "danceability < 0.35"),
        *("acousticness ≥ 0.98", "acousticness < 0.98", "popularity ≥ 0.1", "popularity < 0.1"),
    ],
    "quadrant arousal valence emotion",
    """
     0.313  0.449  0.310  0.182
     0.305  0.455  0.229  0.189
     0.322  0.456  0.329  0.175
     0.343  0.479  0.360  0.172
     0.299  0.434  0.287  0.184
     0.318  0.421  0.325  0.191
     0.296  0.482  0.273  0.160
     0.341  0.485  0.329  0.208
     0.273  0.397  0.286  0.148
     0.316  0.440  0.315  0.203
     0.263  0.388  0.279  0.131
     0.250  0.388  0.256  0.113
     0.337  0.448  0.360  0.227
     0.274  0.412  0.259  0.177
     0.330  0.468  0.330  0.181
    """,
)
TROMPA_2 = _table(
    ["high", "average", "low"],
    "listeners quadrant arousal valence emotion",
    """
     5  0.345  0.567  0.299  0.189
    26  0.324  0.455  0.312  0.176
     5  0.159  0.165  0.314  0.127
    """,
)
TROMPA_P = {
    "t-test": {
        ("sgd", "hc > rand"): "0.003",
        ("sgd", "mix > rand"): "0.001",
        ("sgd", "mc > rand"): "0.001",
        ("xgb", "hc > rand"): "< 0.001",
        ("xgb", "mix > rand"): "< 0.001",
        ("xgb", "hc > mc"): "0.001",
        ("xgb", "mix > mc"): "0.002",
    },
    "ANOVA": {
        ("gnb", "strategy × fold"): "< 0.001",
        ("sgd", "strategy × fold"): "0.010",
        ("xgb", "strategy"): "0.048",
    },
    "Tukey": {
        ("xgb", "hc, rand"): "< 0.001",
        ("xgb", "hc, mc"): "0.010",
        ("xgb", "mix, rand"): "< 0.001",
        ("xgb", "mc, mix"): "0.005",
    },
}

SURVEY_GROUPS = [
    ALL,
    *(f"{name} {sign} 3" for name in ("preference", "familiarity", "understanding") for sign in "><"),
    *(f"score {name} {sign} mean" for name in ("training", "emotions", "general") for sign in "><"),
]
SURVEY_1 = _table(
    SURVEY_GROUPS,
    "joy surprise power anger fear tension sadness bitterness peace tenderness transcendence",
    """
     0.393  0.064  0.273  0.335  0.169  0.253  0.340  0.215  0.357  0.396  0.062
     0.402  0.074  0.275  0.264  0.142  0.171  0.367  0.204  0.363  0.414  0.066
     0.325  0.036  0.267  0.368  0.158  0.309  0.308  0.191  0.352  0.384  0.049
     0.445  0.065  0.199  0.314  0.223  0.158  0.376  0.284  0.266  0.297  0.038
     0.319  0.047  0.275  0.329  0.145  0.270  0.304  0.173  0.385  0.414  0.070
     0.428  0.074  0.276  0.269  0.160  0.195  0.361  0.250  0.324  0.365  0.046
     0.328  0.044  0.263  0.361  0.156  0.299  0.308  0.159  0.361  0.391  0.070
     0.406  0.074  0.327  0.407  0.190  0.268  0.364  0.235  0.424  0.456  0.067
     0.381  0.052  0.231  0.283  0.151  0.236  0.318  0.194  0.306  0.348  0.054
     0.430  0.058  0.299  0.381  0.212  0.288  0.378  0.260  0.411  0.426  0.068
     0.343  0.067  0.230  0.273  0.114  0.206  0.287  0.149  0.289  0.351  0.046
     0.415  0.083  0.319  0.400  0.195  0.274  0.357  0.251  0.441  0.466  0.091
     0.371  0.043  0.225  0.275  0.147  0.226  0.327  0.180  0.283  0.331  0.038
    """,
)
SURVEY_2 = _table(
    [*(f"language: {name}" for name in ("english", "spanish", "mandarin", "german")), ALL],
    "anger bitterness fear joy peace power sadness surprise tenderness tension transcendence",
    """
     0.429  0.278  0.241  0.304  0.401  0.379  0.330  0.041  0.444  0.264  0.080
     0.311  0.209  0.175  0.437  0.332  0.287  0.343  0.055  0.314  0.324  0.049
     0.367  0.155  0.091  0.311  0.401  0.296  0.279  0.068  0.452  0.282  0.083
     0.482  0.278  0.207  0.476  0.438  0.325  0.378  0.218  0.581  0.323 -0.012
     0.364  0.202  0.171  0.372  0.371  0.289  0.326  0.075  0.396  0.296  0.057
    """,
)
SURVEY_3 = _table(
    SURVEY_GROUPS,
    "ari_mds ami_mds ari_tsne ami_tsne ari_umap ami_umap ari_raw ami_raw",
    """
     0.248  0.255  0.191  0.214  0.244  0.257  0.221  0.229
     0.267  0.282  0.195  0.230  0.252  0.271  0.197  0.223
     0.234  0.234  0.184  0.206  0.244  0.248  0.215  0.234
     0.301  0.319  0.252  0.264  0.295  0.305  0.223  0.251
     0.231  0.241  0.183  0.202  0.236  0.245  0.218  0.220
     0.253  0.260  0.225  0.239  0.250  0.263  0.213  0.230
     0.235  0.250  0.187  0.210  0.244  0.243  0.209  0.219
     0.283  0.290  0.210  0.242  0.302  0.309  0.286  0.289
     0.214  0.227  0.180  0.203  0.207  0.220  0.172  0.185
     0.303  0.305  0.216  0.242  0.297  0.309  0.262  0.271
     0.186  0.199  0.159  0.176  0.179  0.196  0.151  0.162
     0.303  0.303  0.221  0.245  0.291  0.303  0.307  0.308
     0.202  0.217  0.169  0.193  0.202  0.219  0.155  0.165
    """,
)
SURVEY_4 = _table(
    [*(f"{name} − Metadata" for name in SURVEY_GROUPS), *(f"{name} − {ALL}" for name in SURVEY_GROUPS[1:])],
    "jaccard precision_gain recall_gain f1_gain",
    """
     0.287  0.171  0.056  0.124
     0.286  0.210  0.061  0.134
     0.326  0.055 -0.086 -0.008
     0.236  0.171  0.069  0.150
     0.297  0.159 -0.026  0.038
     0.322  0.228  0.130  0.179
     0.284  0.051 -0.093 -0.017
     0.253  0.198  0.008  0.100
     0.314  0.084 -0.056  0.019
     0.314  0.144  0.015  0.091
     0.255  0.121 -0.025  0.041
     0.308  0.133 -0.037  0.037
     0.282  0.078 -0.002  0.053
     0.718  0.039  0.005  0.010
     0.639 -0.116 -0.142 -0.132
     0.547  0.001  0.013  0.026
     0.851 -0.011 -0.082 -0.086
     0.783  0.057  0.074  0.056
     0.697 -0.120 -0.149 -0.141
     0.861  0.027 -0.048 -0.024
     0.794 -0.087 -0.113 -0.105
     0.898 -0.026 -0.041 -0.033
     0.767 -0.050 -0.081 -0.083
     0.842 -0.038 -0.093 -0.087
     0.844 -0.093 -0.058 -0.070
    """,
)
DIFFERING = ("anger", "bitterness", "fear", "sadness", "surprise", "tenderness", "tension", "transcendence")
"""The emotions that the survey's results name as rated differently between languages."""
CORRELATED = (
    *(("anger", "bitterness", "fear", "tension"), ("peace", "tenderness")),
    *(("joy", "power", "surprise"), ("sadness", "bitterness")),
)
