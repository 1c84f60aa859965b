"""People rated how alike "the table shows the result" is to the same sentence with another verb.
Both are composed by each rule, and their cosine is correlated with every single rating. Intervals
are clustered on both verbs and participants."""

from semrep.experiments.rated_sentences import rated_sentences

study = rated_sentences(
    "Rated subject-verb-object sentences",
    "Kintsch (2001), on the data of Grefenstette and Sadrzadeh (2011)",
    {},
    ["The authors' own best model, which is none of these rules, reached rho = .21."],
)
