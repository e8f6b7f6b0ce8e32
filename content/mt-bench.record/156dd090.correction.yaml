# Commit this. Only its `reason` may be edited.
format: 2
id: "156dd090"
date: "2027-01-02"
kind: "correction"
reason: "The first version took the comparisons as independent, although they share their questions. With intervals clustered by question, claude-v1's gap is no longer clear of zero. GPT-4's own gap and the self-preference term still are, and no estimate has changed. [The table of win rates](#tbl-rates) now gives both intervals."
title: "88% agreement, 13 points of error"
replaces: 1
made: ""
own: true
kept: false
withheld: false
feed: "urn:onrecord:eada20ffcd7fd23c2fb89612113aaa15"
changes:
- {kind: "claim", where: "", old: "also overrates claude-v1"}
- {kind: "claim", where: "", new: "claude-v1’s gap is not clear of zero"}
- {kind: "value", where: "___ of the six gaps are clear of zero (Table 1).", old: "Four", new: "Three"}
complete: true
