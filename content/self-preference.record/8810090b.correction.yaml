# Commit this. Only its `reason` may be edited.
format: 2
id: "8810090b"
date: "2027-01-02"
kind: "edit"
reason: "Two models that were called “the first” and “the second” are now named."
title: "Self-preference of +1.5, or of −2.2, from the same ratings"
replaces: 1
made: "2027-01-02T15:17:17.747+00:00"
own: true
kept: true
withheld: false
changes:
- {kind: "claim", where: "___ and SmolLM2-360M is the meanest, whoever wrote the answer.", old: "The first is the most generous grader", new: "flan-t5-base is the most generous grader", name: "graders[\"flan-t5-base\"].mean == graders | map(attribute=\"mean\") | max"}
- {kind: "claim", where: "flan-t5-base is the most generous grader and ___, whoever wrote the answer.", old: "the second is the meanest", new: "SmolLM2-360M is the meanest", name: "graders[\"SmolLM2-360M-Instruct\"].mean == graders | map(attribute=\"mean\") | min"}
complete: true
