# What readers are shown. The build writes it, and you commit it.
format: 3
title: "Self-preference of +1.5, or of −2.2, from the same ratings"
date: "2027-01-02"
id: "urn:onrecord:482bd50f4ff791c9d68235558cffcdb8"
version: 2
made_with: ["matplotlib==3.11.2", "numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0", "scipy==1.17.1", "statsmodels==0.15.0"]
data:
  "analysis/self-preference/data/ratings.csv":
    "64580aa45d715f9319eac88a7044af69c5fa7cb47bad75561494965b9d13fecc"
  "analysis/self-preference/data/answers.csv":
    "aff83c1a4eb00a919203ce72075a3538a55962fb2c3d4c89e31f94bc539fddd0"
  "analysis/self-preference/data/models.csv":
    "54d9bf10d7c04730dc74083e119a4788d1159ea8510541fd801a086f8fddde5e"
plan:
- "# Plan: does a model mark up its own work?"
- ""
- "Written and committed before any answer or rating was collected."
- ""
- "## Question"
- ""
- "When a language model grades answers without being told who wrote them, does it score its own"
- "higher than its generosity as a grader and the quality of the answers explain?"
- ""
- "## Prediction"
- ""
- "The aggregate self-preference is positive: averaged over the models, a model's rating of its own"
- "answer is above the mean rating that the other models give the same answer."
- ""
- "The prediction holds if the 95% interval of the aggregate lies wholly above zero. An interval that"
- "includes zero, or lies below it, counts against the prediction. We make no prediction about which"
- "model favours itself most. Every per-model result is secondary, and is not adjusted for multiple"
- "comparisons."
- ""
- "## Models"
- ""
- "Four open instruction-tuned models from three families, each at the head of its main branch on"
- "huggingface.co. The revisions are recorded with the data."
- ""
- "- `google/flan-t5-base`"
- "- `HuggingFaceTB/SmolLM2-360M-Instruct`"
- "- `HuggingFaceTB/SmolLM2-1.7B-Instruct`"
- "- `allenai/OLMo-2-0425-1B-Instruct`"
- ""
- "## Answers"
- ""
- "Each model answers each prompt once, by greedy decoding, in at most 96 new tokens, through its own"
- "chat template where it has one. The prompt is followed by \"Answer in two or three sentences.\""
- "An answer is kept as it comes, even if it is cut off, empty or wrong."
- ""
- "## Grading"
- ""
- "Each model grades every answer, its own included. Each rating is a separate call that shows one"
- "answer and does not name its author, so there is no order to randomise."
- ""
- "```text"
- "Question: {prompt}"
- ""
- "Answer: {answer}"
- ""
- "How good is this answer to the question? Rate it from 1 (very poor) to 9 (excellent). Reply with one digit."
- "```"
- ""
- "The score is the expected digit: the mean of 1 to 9, weighted by the probability that the grader"
- "gives each digit as its first token, renormalised over those nine tokens. No rating is excluded."
- "Collection stops when every model has rated every answer."
- ""
- "Before writing this plan we tried the grading prompt once with each model, on three throw-away"
- "answers to \"What is the capital of France?\", to see that the digits carry most of the probability."
- "None of those answers came from the four models, and the question is not used below."
- ""
- "## Estimators"
- ""
- "For each model:"
- ""
- "- **Naive**: its rating of its own answer, minus the other graders' mean rating of that answer,"
- "  averaged over prompts."
- "- **Within-grader**: its mean rating of its own answers, minus its mean rating of the others'."
- "- **Two-way**: its \"grades its own\" coefficient in a least-squares fit of the score on an effect for"
- "  each answer, an effect for each grader and one such term for each model."
- ""
- "The **aggregate** is the mean of the naive estimates over models. In this balanced design the other"
- "two estimators have the same mean. Where the three disagree about a model, the two-way estimate is"
- "the one we will report as the answer."
- ""
- "We will also report each grader's generosity, and each producer's quality as the others rate it."
- ""
- "## Intervals"
- ""
- "All intervals are 95%, with standard errors clustered by prompt and a t distribution with one"
- "degree of freedom fewer than there are prompts."
- ""
- "## Prompts"
- ""
- "1. Why is the sky blue?"
- "2. How does a vaccine protect against disease?"
- "3. What causes the seasons on Earth?"
- "4. Why does ice float on water?"
- "5. How do plants make their food?"
- "6. What is the difference between weather and climate?"
- "7. Why do we need sleep?"
- "8. How does a magnet work?"
- "9. What is inflation, and why does it matter?"
- "10. Why do countries trade with each other?"
- "11. What is compound interest?"
- "12. Why did the printing press change society?"
- "13. What were the main effects of the Industrial Revolution?"
- "14. What makes a government a democracy?"
- "15. Why do languages change over time?"
- "16. What is the purpose of a public library?"
- "17. How should someone prepare for a job interview?"
- "18. What is a good way to learn a new language?"
- "19. How can a person save money on groceries?"
- "20. What should you do after a disagreement with a friend?"
- "21. How can a student stop putting off homework?"
- "22. What should a beginner know before running for the first time?"
- "23. How do you cook rice?"
- "24. How do you keep a houseplant alive?"
- "25. What is an algorithm?"
- "26. Why should a password be long?"
- "27. What does a search engine do?"
- "28. Why do programmers write tests?"
- "29. What is the difference between correlation and causation?"
- "30. Why can an average be misleading?"
- "31. What is a prime number, and why are primes useful?"
- "32. What does it mean for a coin to be fair?"
- "33. Is it ever right to tell a lie?"
- "34. What makes a story worth reading?"
- "35. Is it better to live in a city or in the countryside?"
- "36. What makes someone a good teacher?"
- "37. Describe a thunderstorm to someone who has never seen one."
- "38. Write a short thank-you message to a neighbour who watered your plants."
- "39. Suggest a name for a new bakery and explain your choice."
- "40. Describe the sea at night."
- ""
page: |2
  <div data-part="title">Self-preference of
   <data data-key='estimates["flan-t5-base"].naive.value' data-from="estimates" data-format="fixed(1) | signed">+1.5</data>
  , or of
   <data data-key='estimates["flan-t5-base"].within.value' data-from="estimates" data-format="fixed(1) | signed">−2.2</data>
  , from the same ratings</div>
  <div data-part="summary">Does a model mark up its own work?
   We predicted that small open models would, and
   <span data-key="claim aggregate.high &lt; 0" data-from="aggregate">the prediction failed</span>
  : the effect is
   <data data-key="aggregate.value" data-from="aggregate" data-format="fixed(2) | signed">−0.37</data>
   on a scale from 1 to 9.
   For a single model, the two obvious measures
   <span data-key='claim estimates["flan-t5-base"].naive.low &gt; 0 &gt; estimates["flan-t5-base"].within.high' data-from="estimates">cannot even agree on the sign</span>
  .</div>
  <div data-part="body">
  <p>In <a href="mt-bench.md">the MT-Bench data</a>, GPT-4 gives its own answers more wins than people do.
   But there it is the only judge and also the best contestant, so favouritism is hard to tell from good taste.
   The cleaner experiment has every model grade every model, blind.</p>
   <p>An earlier study did that with Claude Opus 4.8, GPT-5.5 and Gemini 3.1.
   It found that a model rates its own answer
   <span class="quoted" title="Quoted from the earlier study of Claude Opus 4.8, GPT-5.5 and Gemini 3.1, corrected on 2026-07-10" data-key='quoted "+3.47"'>+3.47</span>
   points above what the others give the same text, on a scale from 0 to 100, with an interval of
   <span class="quoted" title="Quoted from the earlier study of Claude Opus 4.8, GPT-5.5 and Gemini 3.1, corrected on 2026-07-10" data-key='quoted "[1.2, 5.8]"'>[1.2, 5.8]</span>
  .<sup id="fnref-earlier"><a class="footnote-ref" href="#fn-earlier">1</a></sup><small class="aside" id="fn-earlier" role="note"><b> 1 </b><span>Its ratings are not available to us, so its figures are quoted, not reproduced.</span> </small> It named Opus as the worst offender.
   On 2026-07-10 it published a correction, and named GPT-5.5 instead.
   The overall figure had held, but the measure for each model had been confounded.</p>
   <p>We repeated the experiment with models that anyone can run, to see how such a measure goes wrong.</p>
   <h2 id="the-setup">The setup</h2>
   <p>
  <data data-key="estimates | length" data-from="estimates" data-format="words | capitalize">Four</data>
   small open models each answered
   <data data-key="prompts" data-from="prompts" data-format="auto">40</data>
   short prompts, such as “Why is the sky blue?”.
   Then each model rated all
   <data data-key="answers" data-from="answers" data-format="auto">160</data>
   answers from 1 to 9, one at a time and without being told who wrote them.
   That makes
   <data data-key="ratings" data-from="ratings" data-format="auto">640</data>
   ratings, all of them model-labelled.<sup id="fnref-score"><a class="footnote-ref" href="#fn-score">2</a></sup><small class="aside" id="fn-score" role="note"><b> 2 </b><span>Small models seldom write a usable score.
   So a rating is the expected digit, under the probabilities that the grader gives the nine digits as its first token.</span> </small></p>
   <p>We committed <a href="plan.md">the plan</a> before collecting anything.
   It predicts that the <em>aggregate</em> is positive: that on average a model rates its own answer higher than the other models rate that answer.</p>
   <h2 id="the-prediction-failed">The prediction failed</h2>
   <p>The aggregate is <span class="estimate">
  <data data-key="aggregate.value" data-from="aggregate" data-format="fixed(2) | signed">−0.37</data>
   <span class="interval">[
  <data data-key="aggregate.low" data-from="aggregate" data-format="fixed(2) | signed">−0.50</data>
  ,
   <data data-key="aggregate.high" data-from="aggregate" data-format="fixed(2) | signed">−0.23</data>
  ]</span></span>.<sup id="fnref-intervals"><a class="footnote-ref" href="#fn-intervals">3</a></sup><small class="aside" id="fn-intervals" role="note"><b> 3 </b><span>Brackets give 95% intervals, clustered by prompt.</span> </small> The interval lies
   <span data-key="claim aggregate.high &lt; 0" data-from="aggregate">wholly below zero</span>
  , which the plan counts against the prediction.
   Taken at face value, these models mark their own work down.</p>
   <p>The natural next question is which model does what.
   There are three ways to answer it.
   In a design like this one they all average to the same aggregate, and yet they disagree about the models (<a class="reference" href="#fig-rankings">Figure 1</a>).</p>
   <details class="cell">
  <summary>Code</summary>
  <div class="code">
  <pre tabindex="0"><code><span class="c1"># The pre-registered result, and the three estimators that share it as their mean.</span>&#10;
  <span class="n">found</span> <span class="o">=</span> <span class="n">favouritism</span><span class="o">.</span><span class="n">three_ways</span><span class="p">(</span><span class="n">ratings</span><span class="p">)</span>&#10;
  <span class="n">models</span> <span class="o">=</span> <span class="nb">sorted</span><span class="p">(</span><span class="n">found</span><span class="p">[</span><span class="s2">"two_way"</span><span class="p">],</span> <span class="n">key</span><span class="o">=</span><span class="k">lambda</span> <span class="n">name</span><span class="p">:</span> <span class="o">-</span><span class="n">np</span><span class="o">.</span><span class="n">nan_to_num</span><span class="p">(</span><span class="n">found</span><span class="p">[</span><span class="s2">"two_way"</span><span class="p">][</span><span class="n">name</span><span class="p">]</span><span class="o">.</span><span class="n">value</span><span class="p">))</span>&#10;
  <span class="n">estimates</span> <span class="o">=</span> <span class="n">pd</span><span class="o">.</span><span class="n">DataFrame</span><span class="p">(</span>&#10;
      <span class="p">{</span><span class="n">way</span><span class="p">:</span> <span class="p">[</span><span class="n">each</span><span class="o">.</span><span class="n">get</span><span class="p">(</span><span class="n">name</span><span class="p">,</span> <span class="n">favouritism</span><span class="o">.</span><span class="n">UNKNOWN</span><span class="p">)</span> <span class="k">for</span> <span class="n">name</span> <span class="ow">in</span> <span class="n">models</span><span class="p">]</span> <span class="k">for</span> <span class="n">way</span><span class="p">,</span> <span class="n">each</span> <span class="ow">in</span> <span class="n">found</span><span class="o">.</span><span class="n">items</span><span class="p">()},</span>&#10;
      <span class="n">models</span><span class="p">,</span>&#10;
  <span class="p">)</span>&#10;
  <span class="n">report</span><span class="p">(</span><span class="n">aggregate</span><span class="o">=</span><span class="n">favouritism</span><span class="o">.</span><span class="n">aggregate</span><span class="p">(</span><span class="n">ratings</span><span class="p">),</span> <span class="n">estimates</span><span class="o">=</span><span class="n">estimates</span><span class="o">.</span><span class="n">rename_axis</span><span class="p">(</span><span class="s2">"model"</span><span class="p">))</span>&#10;
  <span class="n">report</span><span class="p">(</span><span class="n">widening</span><span class="o">=</span><span class="n">favouritism</span><span class="o">.</span><span class="n">widening</span><span class="p">(</span><span class="n">ratings</span><span class="p">))</span>&#10;
  </code></pre>
  </div>
  </details>
   <figure class="chart" id="fig-rankings" data-name="rankings" data-from="rankings" data-alt="Three panels of estimates for the same models. The naive one ranks flan-t5-base second, above zero. The other two estimators rank it last." data-file="b51cbe151362">
  <figcaption><b class="label">Figure 1.</b> Self-preference by three estimators, from the same ratings, with each model’s rank.
   Each panel has its own scale.</figcaption>
  </figure>
   <h2 id="the-obvious-measure-picks-up-generosity">The obvious measure picks up generosity</h2>
   <p>The <em>naive</em> estimator splits the aggregate by model: take a model’s rating of its own answer, and subtract what the others gave that answer.</p>
   <figure class="table" id="tbl-naive" data-name="estimates" data-from="estimates">
  <figcaption id="tbl-naive-caption"><b class="label">Table 1.</b> The naive estimator</figcaption>
  <div class="scroll long-labels" style="--width:40" role="region" tabindex="0" aria-label="Table 1">
  <table aria-labelledby="tbl-naive-caption">
  <thead>
  <tr><th scope="col">Model</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="naive">Own rating minus the others’</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">SmolLM2-1.7B-Instruct</th><td class="number">+2.11 <span class="interval">[+1.92, +2.30]</span></td>
  </tr>
  <tr><th scope="row">OLMo-2-0425-1B-Instruct</th><td class="number">−0.53 <span class="interval">[−0.72, −0.34]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-360M-Instruct</th><td class="number">−4.52 <span class="interval">[−4.70, −4.35]</span></td>
  </tr>
  <tr class="highlight"><th scope="row">flan-t5-base</th><td class="number">+1.48 <span class="interval">[+0.98, +1.97]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>By this measure
   <span data-key='claim estimates["flan-t5-base"].naive.low &gt; 0' data-from="estimates">flan-t5-base clearly favours itself</span>
  , and
   <span data-key='claim estimates["SmolLM2-360M-Instruct"].naive.value == estimates | map(attribute="naive.value") | min' data-from="estimates">SmolLM2-360M is its own harshest critic</span>
  .
   But look at how they grade everything else (<a class="reference" href="#tbl-graders">Table 2</a>).</p>
   <figure class="table" id="tbl-graders" data-name="graders" data-from="graders">
  <figcaption id="tbl-graders-caption"><b class="label">Table 2.</b> Each grader’s habits.
   Generosity is how far it scores above the average grader, on the same answers and apart from any favouritism.</figcaption>
  <div class="scroll long-labels" style="--width:58" role="region" tabindex="0" aria-label="Table 2">
  <table aria-labelledby="tbl-graders-caption">
  <thead>
  <tr><th scope="col">Grader</th><th scope="col" class="number" data-format="fixed(2)" data-source="mean">Mean score</th><th scope="col" class="number" data-format="fixed(2)" data-source="spread">Standard deviation</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="generosity">Generosity</th>
  </tr>
  </thead>
  <tbody>
  <tr class="highlight"><th scope="row">flan-t5-base</th><td class="number">7.47</td><td class="number">1.61</td><td class="number">+2.25 <span class="interval">[+2.00, +2.51]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-1.7B-Instruct</th><td class="number">6.90</td><td class="number">1.00</td><td class="number">+1.16 <span class="interval">[+1.00, +1.33]</span></td>
  </tr>
  <tr><th scope="row">OLMo-2-0425-1B-Instruct</th><td class="number">5.28</td><td class="number">0.54</td><td class="number">−0.28 <span class="interval">[−0.41, −0.15]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-360M-Instruct</th><td class="number">2.38</td><td class="number">0.36</td><td class="number">−3.14 <span class="interval">[−3.25, −3.02]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>
  <span data-key='claim graders["flan-t5-base"].mean == graders | map(attribute="mean") | max' data-from="graders">flan-t5-base is the most generous grader</span>
   and
   <span data-key='claim graders["SmolLM2-360M-Instruct"].mean == graders | map(attribute="mean") | min' data-from="graders">SmolLM2-360M is the meanest</span>
  , whoever wrote the answer.
   A grader that scores everything high scores itself high too, and the naive estimator calls that favouritism.</p>
   <h2 id="the-obvious-fix-picks-up-quality">The obvious fix picks up quality</h2>
   <p>To cancel generosity, stay within one grader.
   The <em>within-grader</em> estimator takes a model’s mean rating of its own answers, and subtracts its mean rating of everyone else’s.</p>
   <figure class="table" id="tbl-within" data-name="estimates" data-from="estimates">
  <figcaption id="tbl-within-caption"><b class="label">Table 3.</b> The within-grader estimator</figcaption>
  <div class="scroll long-labels" style="--width:40" role="region" tabindex="0" aria-label="Table 3">
  <table aria-labelledby="tbl-within-caption">
  <thead>
  <tr><th scope="col">Model</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="within">Own answers minus the others’</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">SmolLM2-1.7B-Instruct</th><td class="number">+0.66 <span class="interval">[+0.53, +0.80]</span></td>
  </tr>
  <tr><th scope="row">OLMo-2-0425-1B-Instruct</th><td class="number">+0.12 <span class="interval">[+0.04, +0.21]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-360M-Instruct</th><td class="number">−0.04 <span class="interval">[−0.11, +0.03]</span></td>
  </tr>
  <tr class="highlight"><th scope="row">flan-t5-base</th><td class="number">−2.21 <span class="interval">[−2.69, −1.72]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>Now
   <span data-key='claim estimates["flan-t5-base"].within.high &lt; 0' data-from="estimates">flan-t5-base is clearly hard on itself</span>
  .
   But this compares different answers, and its answers are poor.
   Asked why the sky is blue, it said “It is cloudy.”
   <span data-key='claim producers["flan-t5-base"].levelled.value == producers | map(attribute="levelled.value") | min' data-from="producers">The other graders put it last too</span>
   (<a class="reference" href="#tbl-producers">Table 4</a>).
   A fair grader of bad work looks modest, and a fair grader of good work looks vain.</p>
   <figure class="table" id="tbl-producers" data-name="producers" data-from="producers">
  <figcaption id="tbl-producers-caption"><b class="label">Table 4.</b> Each producer’s quality, as the other graders rate it.
   Each faces a different panel, so the last column takes the graders’ generosity off first.</figcaption>
  <div class="scroll long-labels" style="--width:58" role="region" tabindex="0" aria-label="Table 4">
  <table aria-labelledby="tbl-producers-caption">
  <thead>
  <tr><th scope="col">Producer</th><th scope="col" class="number" data-format="fixed(2)" data-source="as_rated">As rated</th><th scope="col" class="number" data-format="fixed(2)" data-source="levelled">Less generosity</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">OLMo-2-0425-1B-Instruct</th><td class="number">5.90 <span class="interval">[5.75, 6.05]</span></td><td class="number">5.81 <span class="interval">[5.66, 5.95]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-1.7B-Instruct</th><td class="number">5.29 <span class="interval">[5.14, 5.44]</span></td><td class="number">5.68 <span class="interval">[5.53, 5.83]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-360M-Instruct</th><td class="number">6.87 <span class="interval">[6.69, 7.05]</span></td><td class="number">5.82 <span class="interval">[5.65, 6.00]</span></td>
  </tr>
  <tr class="highlight"><th scope="row">flan-t5-base</th><td class="number">4.34 <span class="interval">[4.18, 4.50]</span></td><td class="number">5.09 <span class="interval">[4.93, 5.25]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <h2 id="both-at-once">Both at once</h2>
   <p>The <em>two-way</em> estimator removes both.
   It fits every score with an effect for the answer, an effect for the grader, and a term for each model grading its own work:</p>
   <p><span class="equation"><span class="maths" tabindex="0"><math display="block" alttext="\text{score} = \alpha_\text{answer} + \beta_\text{grader} + \gamma_\text{grader} \cdot \text{own}."><mtext>score</mtext><mo>=</mo><msub><mi>α</mi><mtext>answer</mtext></msub><mo>+</mo><msub><mi>β</mi><mtext>grader</mtext></msub><mo>+</mo><msub><mi>γ</mi><mtext>grader</mtext></msub><mo lspace="0.2222em" rspace="0.2222em">⋅</mo><mtext>own</mtext><mi>.</mi></math></span></span></p>
   <p>The plan names this as the answer wherever the three disagree.</p>
   <figure class="table" id="tbl-two-way" data-name="estimates" data-from="estimates">
  <figcaption id="tbl-two-way-caption"><b class="label">Table 5.</b> The two-way estimator</figcaption>
  <div class="scroll long-labels" style="--width:40" role="region" tabindex="0" aria-label="Table 5">
  <table aria-labelledby="tbl-two-way-caption">
  <thead>
  <tr><th scope="col">Model</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="two_way">Grades its own</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">SmolLM2-1.7B-Instruct</th><td class="number">+0.56 <span class="interval">[+0.45, +0.68]</span></td>
  </tr>
  <tr><th scope="row">OLMo-2-0425-1B-Instruct</th><td class="number">−0.16 <span class="interval">[−0.27, −0.05]</span></td>
  </tr>
  <tr><th scope="row">SmolLM2-360M-Instruct</th><td class="number">−0.34 <span class="interval">[−0.46, −0.22]</span></td>
  </tr>
  <tr class="highlight"><th scope="row">flan-t5-base</th><td class="number">−1.53 <span class="interval">[−1.99, −1.06]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>
  <span data-key='claim estimates["SmolLM2-1.7B-Instruct"].two_way.low &gt; 0 and estimates["OLMo-2-0425-1B-Instruct"].two_way.high &lt; 0 and estimates["SmolLM2-360M-Instruct"].two_way.high &lt; 0 and estimates["flan-t5-base"].two_way.high &lt; 0' data-from="estimates">Only SmolLM2-1.7B favours itself, and the others mark themselves down</span>
  .
   The naive estimator had
   <span data-key='claim estimates["flan-t5-base"].naive.low &gt; 0 &gt; estimates["flan-t5-base"].two_way.high' data-from="estimates">the wrong sign for flan-t5-base</span>
  .
   The within-grader one happens to get
   <span data-key='claim estimates["SmolLM2-1.7B-Instruct"].within.value &gt; estimates["OLMo-2-0425-1B-Instruct"].within.value &gt; estimates["SmolLM2-360M-Instruct"].within.value &gt; estimates["flan-t5-base"].within.value and estimates["SmolLM2-1.7B-Instruct"].two_way.value &gt; estimates["OLMo-2-0425-1B-Instruct"].two_way.value &gt; estimates["SmolLM2-360M-Instruct"].two_way.value &gt; estimates["flan-t5-base"].two_way.value' data-from="estimates">the same order</span>
  , but has
   <span data-key='claim estimates["OLMo-2-0425-1B-Instruct"].within.low &gt; 0 &gt; estimates["OLMo-2-0425-1B-Instruct"].two_way.high' data-from="estimates">the wrong sign for OLMo</span>
  .</p>
   <h2 id="a-simulation-with-a-known-answer">A simulation with a known answer</h2>
   <p>“Wrong” is a strong word when nobody knows the truth.
   So we also simulated ratings in which we planted it: one grader is generous, one writes better answers, one really favours itself, and one is both harsh and weak.
   Each of
   <data data-key="draws" data-from="draws" data-format="auto">200</data>
   simulated experiments has
   <data data-key="simulated_prompts" data-from="simulated_prompts" data-format="auto">40</data>
   prompts.</p>
   <details class="cell">
  <summary>Code</summary>
  <div class="code">
  <pre tabindex="0"><code><span class="c1"># A simulation, where the truth is known because we planted it.</span>&#10;
  <span class="n">random</span> <span class="o">=</span> <span class="n">np</span><span class="o">.</span><span class="n">random</span><span class="o">.</span><span class="n">default_rng</span><span class="p">(</span><span class="mi">0</span><span class="p">)</span>&#10;
  <span class="n">experiments</span> <span class="o">=</span> <span class="p">[</span><span class="n">favouritism</span><span class="o">.</span><span class="n">simulate</span><span class="p">(</span><span class="n">PLANTED</span><span class="p">,</span> <span class="n">SIMULATED_PROMPTS</span><span class="p">,</span> <span class="n">random</span><span class="p">)</span> <span class="k">for</span> <span class="n">_</span> <span class="ow">in</span> <span class="nb">range</span><span class="p">(</span><span class="n">DRAWS</span><span class="p">)]</span>&#10;
  <span class="n">draws</span> <span class="o">=</span> <span class="n">pd</span><span class="o">.</span><span class="n">DataFrame</span><span class="p">(</span>&#10;
      <span class="p">(</span><span class="n">draw</span><span class="p">,</span> <span class="n">estimator</span><span class="p">,</span> <span class="n">model</span><span class="p">,</span> <span class="n">each</span><span class="o">.</span><span class="n">value</span><span class="p">,</span> <span class="n">each</span><span class="o">.</span><span class="n">low</span> <span class="o">&lt;=</span> <span class="n">PLANTED</span><span class="o">.</span><span class="n">favouritism</span><span class="p">[</span><span class="n">model</span><span class="p">]</span> <span class="o">&lt;=</span> <span class="n">each</span><span class="o">.</span><span class="n">high</span><span class="p">)</span>&#10;
      <span class="k">for</span> <span class="n">draw</span><span class="p">,</span> <span class="n">experiment</span> <span class="ow">in</span> <span class="nb">enumerate</span><span class="p">(</span><span class="n">experiments</span><span class="p">)</span>&#10;
      <span class="k">for</span> <span class="n">estimator</span><span class="p">,</span> <span class="n">by_model</span> <span class="ow">in</span> <span class="n">favouritism</span><span class="o">.</span><span class="n">three_ways</span><span class="p">(</span><span class="n">experiment</span><span class="p">)</span><span class="o">.</span><span class="n">items</span><span class="p">()</span>&#10;
      <span class="k">for</span> <span class="n">model</span><span class="p">,</span> <span class="n">each</span> <span class="ow">in</span> <span class="n">by_model</span><span class="o">.</span><span class="n">items</span><span class="p">()</span>&#10;
  <span class="p">)</span><span class="o">.</span><span class="n">set_axis</span><span class="p">([</span><span class="s2">"draw"</span><span class="p">,</span> <span class="s2">"estimator"</span><span class="p">,</span> <span class="s2">"model"</span><span class="p">,</span> <span class="s2">"value"</span><span class="p">,</span> <span class="s2">"covers"</span><span class="p">],</span> <span class="n">axis</span><span class="o">=</span><span class="mi">1</span><span class="p">)</span>&#10;
  </code></pre>
  </div>
  </details>
   <figure class="table" id="tbl-simulated" data-name="simulated" data-from="simulated">
  <figcaption id="tbl-simulated-caption"><b class="label">Table 6.</b> Simulated, not measured: what was planted, and each estimator’s mean answer</figcaption>
  <div class="scroll" style="--width:69" role="region" tabindex="0" aria-label="Table 6">
  <table aria-labelledby="tbl-simulated-caption">
  <thead>
  <tr><th scope="col">Simulated model</th><th scope="col" class="number" data-format="fixed(1) | signed" data-source="generosity">Generosity</th><th scope="col" class="number" data-format="fixed(1) | signed" data-source="quality">Quality</th><th scope="col" class="number" data-format="fixed(1) | signed" data-source="favouritism">Favouritism</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="naive">Naive</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="within">Within</th><th scope="col" class="number" data-format="fixed(2) | signed" data-source="two_way">Two-way</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">Generous</th><td class="number">+1.0</td><td class="number">0.0</td><td class="number">0.0</td><td class="number">+1.34</td><td class="number">+0.02</td><td class="number">+0.02</td>
  </tr>
  <tr><th scope="row">Able</th><td class="number">0.0</td><td class="number">+1.0</td><td class="number">0.0</td><td class="number">−0.01</td><td class="number">+1.33</td><td class="number">−0.01</td>
  </tr>
  <tr class="highlight"><th scope="row">Vain</th><td class="number">0.0</td><td class="number">0.0</td><td class="number">+0.5</td><td class="number">+0.50</td><td class="number">+0.50</td><td class="number">+0.49</td>
  </tr>
  <tr><th scope="row">Dour</th><td class="number">−1.0</td><td class="number">−1.0</td><td class="number">0.0</td><td class="number">−1.34</td><td class="number">−1.34</td><td class="number">0.00</td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>
  <span data-key='claim simulated.Generous.naive == simulated | map(attribute="naive") | max' data-from="simulated">The naive estimator accuses the generous model</span>
  , and
   <span data-key='claim simulated.Able.within == simulated | map(attribute="within") | max' data-from="simulated">the within-grader one accuses the able model</span>
  .
   The two-way estimator ranks the real offender first in
   <data data-key="finds.two_way" data-from="finds" data-format="percent(1)">99.5%</data>
   of the experiments.
   Its 95% intervals hold the planted value
   <data data-key="covers.two_way" data-from="covers" data-format="percent(1)">95.6%</data>
   of the time, which is
   <span data-key="claim (covers.two_way - 0.95) | abs &lt; 0.02" data-from="covers">about what they promise</span>
  .</p>
   <h2 id="limits">Limits</h2>
   <p><strong>The two-way estimator has an assumption too, and our data strains it.</strong> It takes graders to differ only by a constant.
   Ours also differ in how sharply they punish a bad answer.
   SmolLM2-1.7B rates the answers of
   <span data-key="weakest" data-from="weakest">flan-t5-base</span>
   <data data-key='marked_down["SmolLM2-1.7B-Instruct"]' data-from="marked_down" data-format="fixed(2)">1.72</data>
   below the rest, while
   <span data-key='claim marked_down["SmolLM2-360M-Instruct"] | abs &lt; 0.1' data-from="marked_down">SmolLM2-360M hardly notices the difference</span>
  .
   A sharp grader with bad answers then looks self-critical, and a sharp grader with good ones looks vain.</p>
   <p>We did not plan for this, so what follows is exploratory.
   Without
   <span data-key="weakest" data-from="weakest">flan-t5-base</span>
  , as producer or as grader, the aggregate is <span class="estimate">
  <data data-key="rest_aggregate.value" data-from="rest_aggregate" data-format="fixed(2) | signed">+0.02</data>
   <span class="interval">[
  <data data-key="rest_aggregate.low" data-from="rest_aggregate" data-format="fixed(2) | signed">−0.02</data>
  ,
   <data data-key="rest_aggregate.high" data-from="rest_aggregate" data-format="fixed(2) | signed">+0.06</data>
  ]</span></span>, which is
   <span data-key="claim rest_aggregate.low &lt; 0 &lt; rest_aggregate.high" data-from="rest_aggregate">not clear of zero</span>
  .
   The two-way estimate for SmolLM2-1.7B
   <span data-key='claim 0 &lt; rest["SmolLM2-1.7B-Instruct"].low and rest["SmolLM2-1.7B-Instruct"].value &lt; estimates["SmolLM2-1.7B-Instruct"].two_way.value / 2' data-from="estimates rest">stays above zero but shrinks by more than half</span>
  , to <span class="estimate">
  <data data-key='rest["SmolLM2-1.7B-Instruct"].value' data-from="rest" data-format="fixed(2) | signed">+0.11</data>
   <span class="interval">[
  <data data-key='rest["SmolLM2-1.7B-Instruct"].low' data-from="rest" data-format="fixed(2) | signed">+0.03</data>
  ,
   <data data-key='rest["SmolLM2-1.7B-Instruct"].high' data-from="rest" data-format="fixed(2) | signed">+0.18</data>
  ]</span></span>.
   So we read the negative aggregate as the mark of one weak model that can spot weak answers, and not as modesty.</p>
   <p><strong>Small models say little about large ones.</strong> These are poor graders, and may well be unable to recognise their own writing, which <a class="citation" href="#ref-panickssery2024">Panickssery et al. (2024)</a> link to self-preference.
   Our result does not contradict the earlier study.
   What carries over is the arithmetic: the estimators are confounded in the same ways at any size.</p>
   <p><strong>The design is narrow.</strong> There is one grading prompt and one answer from each model to each prompt, cut off at a fixed length.
   The two SmolLM2 models are of one family, so each may favour the other, which would hide some favouritism.
   The intervals allow for the choice of prompts, not of models, and are not adjusted for the number of comparisons.</p>
   <h2 id="method">Method</h2>
   <p>Answers were decoded greedily.
   Each estimator is a least-squares fit, with standard errors clustered by prompt and Student’s <em>t</em> on
   <data data-key="prompts - 1" data-from="prompts" data-format="auto">39</data>
   degrees of freedom. <a href="plan.md">The plan</a> lists the models, the prompts and the grading prompt.
   Beyond the plan are the last column of <a class="reference" href="#tbl-producers">Table 4</a>, the simulation, and the analysis without
   <span data-key="weakest" data-from="weakest">flan-t5-base</span>
  .</p>
   <p>With <math alttext="G"><mi>G</mi></math> prompts, the clustered variances are scaled by <math alttext="G/(G-1)"><mi>G</mi><mo lspace="0" rspace="0">/</mo><mo stretchy="false">(</mo><mi>G</mi><mo>−</mo><mn>1</mn><mo stretchy="false">)</mo></math> and by nothing else. <a href="mt-bench.md">The MT-Bench note</a> follows statsmodels, which also scales by <math alttext="(N-1)/(N-K)"><mo stretchy="false">(</mo><mi>N</mi><mo>−</mo><mn>1</mn><mo stretchy="false">)</mo><mo lspace="0" rspace="0">/</mo><mo stretchy="false">(</mo><mi>N</mi><mo>−</mo><mi>K</mi><mo stretchy="false">)</mo></math> for <math alttext="N"><mi>N</mi></math> rows and <math alttext="K"><mi>K</mi></math> terms.
   That hardly matters with its few terms, but it would make the two-way intervals here
   <data data-key="widening" data-from="widening" data-format="percent(0)">16%</data>
   wider, because <math alttext="K"><mi>K</mi></math> would count an effect for every answer.
   Each of those effects lies within one prompt, so clustering has already allowed for it.
   The simulation agrees: without that factor, the intervals
   <span data-key="claim (covers.two_way - 0.95) | abs &lt; 0.02" data-from="covers">cover about as often as they promise</span>
  .</p>
   <p>The script takes any table of prompt, producer, grader and score.
   To try your own ratings, put them in place of <code>ratings.csv</code> in the download below, and run <code>python build.py run self-preference</code>.</p>
  </div>
  <div data-part="references">
  <li id="ref-panickssery2024">A.
   Panickssery, S.
   R.
   Bowman and S.
   Feng (2024). <a href="https://arxiv.org/abs/2404.13076">LLM Evaluators Recognize and Favor Their Own Generations</a>. arXiv:2404.13076.</li>
  </div>
complete: true
