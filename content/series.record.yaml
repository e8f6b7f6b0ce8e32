# What readers were shown, and the corrections. Commit it. Edit only a `reason`.
format: 1
title: "Measuring LLM judges honestly"
date: "0001-01-01"
corrections:
changes:
shown:
- {key: "notes[\"mt-bench\"].agreement.accuracy.value", format: "percent(0)", text: "88%", where: "GPT-4 agrees with people on ___ of decisive comparisons, and still overstates its own …"}
- {key: "notes[\"mt-bench\"].rates[\"gpt-4\"].gap.value", format: "points(1)", text: "12.7", where: "… and still overstates its own win rate by ___ points."}
- {key: "notes[\"self-preference\"].aggregate.value", format: "signed(2)", text: "−0.37", where: "… predicted that they would favour themselves, and measured ___ instead."}
- {key: "notes[\"self-preference\"].estimates[\"flan-t5-base\"].naive.value", format: "signed(1)", text: "+1.5", where: "The obvious estimator gave one model ___, and the obvious fix gave it −2.2."}
- {key: "notes[\"self-preference\"].estimates[\"flan-t5-base\"].within.value", format: "signed(1)", text: "−2.2", where: "… model +1.5, and the obvious fix gave it ___."}
complete: true
