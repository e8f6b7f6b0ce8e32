# What readers are shown. The build writes it, and you commit it.
format: 3
title: "88% agreement, 13 points of error"
date: "2027-01-02"
id: "urn:onrecord:38017f14baeeaf2409c4d3e2315bda4f"
version: 2
made_with: ["matplotlib==3.11.2", "numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0", "scipy==1.17.1", "statsmodels==0.15.0"]
data:
  "analysis/mt-bench/data/mt_bench_human.csv":
    "c41f65237a1b2e1e877721bf7c01c79e0b44d3d1a0bbe045046acce20a88189e"
  "analysis/mt-bench/data/mt_bench_gpt4_pair.csv":
    "9148248956477aff4b7dd3a2a4b60bce3461906aecc36d057a810be1e63306b8"
page: |2
  <div data-part="title">
  <data data-key="agreement.accuracy.value" data-from="agreement" data-format="percent(0)">88%</data>
   agreement,
   <data data-key='rates["gpt-4"].gap.value' data-from="rates" data-format="points(0)">13</data>
   points of error</div>
  <div data-part="summary">On MT-Bench, GPT-4 picks the same winner as the human judges in
   <data data-key="agreement.accuracy.value" data-from="agreement" data-format="percent(0)">88%</data>
   of decisive comparisons.
   It still
   <span data-key='claim rates["gpt-4"].clustered.low &gt; 0' data-from="rates">overstates its own win rate</span>
   by
   <data data-key='rates["gpt-4"].gap.value' data-from="rates" data-format="points(1)">12.7</data>
   points.</div>
  <div data-part="body">
  <p>The usual case for letting a language model judge other models is that it agrees with people.
   You measure the agreement once, find it high, and from then on read the judge’s leaderboard as if people had made it.</p>
   <p>That last step does not follow, and MT-Bench (<a class="citation" href="#ref-zheng2023">Zheng et al., 2023</a>) is a good place to see why.
   Its authors had both people and GPT-4 choose between the answers of
   <data data-key="rates | length" data-from="rates" data-format="words">six</data>
   models, and published every verdict.
   <data data-key="n" data-from="n" data-format="commas">1,814</data>
   comparisons, on
   <data data-key="questions" data-from="questions" data-format="auto">80</data>
   questions, were judged by both.<sup id="fnref-truescore"><a class="footnote-ref" href="#fn-truescore">1</a></sup><small class="aside" id="fn-truescore" role="note"><b> 1 </b><span>This note reproduces and extends an analysis first published with the <a href="https://github.com/SaifPunjwani/truescore">truescore</a> library.
   Every number here is computed afresh from the data.</span> </small> One of the models being judged is GPT-4 itself.</p>
   <h2 id="the-judge-agrees-with-people">The judge agrees with people</h2>
   <p>In
   <data data-key="decisive" data-from="decisive" data-format="commas">1,078</data>
   of the comparisons neither side called a tie.
   GPT-4 names the same winner as the humans in
   <data data-key="agreed" data-from="agreed" data-format="auto">953</data>
   of those, or <span class="estimate">
  <data data-key="agreement.accuracy.value" data-from="agreement" data-format="percent(1)">88.4%</data>
   <span class="interval">[
  <data data-key="agreement.accuracy.low" data-from="agreement" data-format="percent(1)">86.4%</data>
  ,
   <data data-key="agreement.accuracy.high" data-from="agreement" data-format="percent(1)">90.2%</data>
  ]</span></span>.<sup id="fnref-intervals"><a class="footnote-ref" href="#fn-intervals">2</a></sup><small class="aside" id="fn-intervals" role="note"><b> 2 </b><span>Brackets give 95% intervals.
   Those for agreement are Wilson’s.</span> </small> It is
   <span data-key="claim (agreement.sensitivity.value - agreement.specificity.value) | abs &lt; 0.03" data-from="agreement">about as good whichever model the humans preferred</span>
  : <span class="estimate">
  <data data-key="agreement.sensitivity.value" data-from="agreement" data-format="percent(1)">88.9%</data>
   <span class="interval">[
  <data data-key="agreement.sensitivity.low" data-from="agreement" data-format="percent(1)">86.1%</data>
  ,
   <data data-key="agreement.sensitivity.high" data-from="agreement" data-format="percent(1)">91.2%</data>
  ]</span></span> when they chose the first, and <span class="estimate">
  <data data-key="agreement.specificity.value" data-from="agreement" data-format="percent(1)">87.8%</data>
   <span class="interval">[
  <data data-key="agreement.specificity.low" data-from="agreement" data-format="percent(1)">84.7%</data>
  ,
   <data data-key="agreement.specificity.high" data-from="agreement" data-format="percent(1)">90.4%</data>
  ]</span></span> when they chose the second.
   Cohen’s κ, which discounts lucky matches, is <span class="estimate">
  <data data-key="agreement.kappa.value" data-from="agreement" data-format="fixed(3)">0.767</data>
   <span class="interval">[
  <data data-key="agreement.kappa.low" data-from="agreement" data-format="fixed(3)">0.729</data>
  ,
   <data data-key="agreement.kappa.high" data-from="agreement" data-format="fixed(3)">0.805</data>
  ]</span></span>.</p>
   <details class="cell">
  <summary>Code</summary>
  <div class="code">
  <pre tabindex="0"><code><span class="n">decided</span> <span class="o">=</span> <span class="n">judging</span><span class="o">.</span><span class="n">decisive</span><span class="p">(</span><span class="n">pairs</span><span class="p">)</span>&#10;
  <span class="n">report</span><span class="p">(</span>&#10;
      <span class="n">decisive</span><span class="o">=</span><span class="nb">len</span><span class="p">(</span><span class="n">decided</span><span class="p">),</span>&#10;
      <span class="n">agreed</span><span class="o">=</span><span class="p">(</span><span class="n">decided</span><span class="o">.</span><span class="n">human</span> <span class="o">==</span> <span class="n">decided</span><span class="o">.</span><span class="n">judge</span><span class="p">)</span><span class="o">.</span><span class="n">sum</span><span class="p">(),</span>&#10;
      <span class="n">agreement</span><span class="o">=</span><span class="n">judging</span><span class="o">.</span><span class="n">agreement</span><span class="p">(</span><span class="n">pairs</span><span class="p">),</span>&#10;
      <span class="n">agreement_with_ties</span><span class="o">=</span><span class="p">(</span><span class="n">pairs</span><span class="o">.</span><span class="n">human</span> <span class="o">==</span> <span class="n">pairs</span><span class="o">.</span><span class="n">judge</span><span class="p">)</span><span class="o">.</span><span class="n">mean</span><span class="p">(),</span>&#10;
  <span class="p">)</span>&#10;
  </code></pre>
  </div>
  </details>
   <p>
  <span data-key="claim agreement_with_ties &lt; agreement.accuracy.low" data-from="agreement agreement_with_ties">Leaving ties out flatters the judge</span>
  .
   With a tie as a third verdict that has to match, agreement is
   <data data-key="agreement_with_ties" data-from="agreement_with_ties" data-format="percent(1)">67.2%</data>
  .
   But the higher figure is the one that gets quoted, so take it at face value and ask what it buys.</p>
   <h2 id="its-win-rates-are-still-wrong">Its win rates are still wrong</h2>
   <p>A leaderboard reports win rates: the share of its comparisons that a model won, with a tie counted as a half.
   By the humans’ verdicts, GPT-4 wins
   <data data-key='rates["gpt-4"].human' data-from="rates" data-format="percent(1)">72.5%</data>
   of the time.
   By its own, on the very same comparisons, it wins
   <data data-key='rates["gpt-4"].judge' data-from="rates" data-format="percent(1)">85.2%</data>
  .
   The gap is
   <data data-key='rates["gpt-4"].gap.value' data-from="rates" data-format="points(1) | signed">+12.7</data>
   points <span class="estimate"><span class="interval">[
  <data data-key='rates["gpt-4"].clustered.low' data-from="rates" data-format="points(1) | signed">+8.9</data>
  ,
   <data data-key='rates["gpt-4"].clustered.high' data-from="rates" data-format="points(1) | signed">+16.5</data>
  ]</span></span>,
   <span data-key='claim rates["gpt-4"].gap.value == rates | map(attribute="gap.value") | map("abs") | max' data-from="rates">the largest in</span>
   <a class="reference" href="#fig-gaps">Figure 1</a>.</p>
   <figure class="chart" id="fig-gaps" data-name="gaps" data-from="gaps" data-alt="One interval for each model. GPT-4’s own lies far above zero, and those of the two weakest models lie below it." data-file="4e25ead0d235">
  <figcaption><b class="label">Figure 1.</b> How far GPT-4’s win rate for each model is from the humans’, with 95% intervals clustered by question.
   The models run from strongest to weakest, as the humans rank them.</figcaption>
  </figure>
   <p>
  <data data-key="clear" data-from="clear" data-format="words | capitalize" data-was="156dd090 Four">Three</data>
   of the
   <data data-key="rates | length" data-from="rates" data-format="words">six</data>
   gaps are clear of zero (<a class="reference" href="#tbl-rates">Table 1</a>).
   The judge
   <span data-key='claim rates["gpt-4"].clustered.low &gt; 0' data-from="rates">overrates GPT-4</span>
  , and it
   <span data-key='claim rates["alpaca-13b"].clustered.high &lt; 0 and rates["llama-13b"].clustered.high &lt; 0' data-from="rates">underrates alpaca-13b and llama-13b</span>
  .
   It may lean towards the runner-up as well, but
   <span data-key='claim rates["claude-v1"].clustered.low &lt; 0 &lt; rates["claude-v1"].clustered.value' data-from="rates" data-was="156dd090">claude-v1’s gap is not clear of zero</span>
  .</p>
   <figure class="table" id="tbl-rates" data-name="rates" data-from="rates">
  <figcaption id="tbl-rates-caption"><b class="label">Table 1.</b> Win rates by GPT-4’s verdicts and by the humans’</figcaption>
  <div class="scroll" style="--width:86" role="region" tabindex="0" aria-label="Table 1">
  <table aria-labelledby="tbl-rates-caption">
  <thead>
  <tr><th scope="col">Model</th><th scope="col" class="number" data-format="auto" data-source="n">Comparisons</th><th scope="col" class="number" data-format="fixed(4)" data-source="judge">GPT-4</th><th scope="col" class="number" data-format="fixed(4)" data-source="human">Humans</th><th scope="col" class="number" data-format="fixed(4) | signed" data-source="gap">Gap, as if independent</th><th scope="col" class="number" data-format="fixed(4) | signed" data-source="clustered">Clustered</th>
  </tr>
  </thead>
  <tbody>
  <tr class="highlight"><th scope="row">gpt-4</th><td class="number">578</td><td class="number">0.8521</td><td class="number">0.7249</td><td class="number">+0.1272 <span class="interval">[+0.0953, +0.1591]</span></td><td class="number"><span class="interval">[+0.0893, +0.1650]</span></td>
  </tr>
  <tr><th scope="row">claude-v1</th><td class="number">594</td><td class="number">0.7146</td><td class="number">0.6776</td><td class="number">+0.0370 <span class="interval">[+0.0063, +0.0678]</span></td><td class="number"><span class="interval">[−0.0040, +0.0781]</span></td>
  </tr>
  <tr><th scope="row">gpt-3.5-turbo</th><td class="number">678</td><td class="number">0.6158</td><td class="number">0.6431</td><td class="number">−0.0273 <span class="interval">[−0.0560, +0.0015]</span></td><td class="number"><span class="interval">[−0.0569, +0.0023]</span></td>
  </tr>
  <tr><th scope="row">vicuna-13b-v1.2</th><td class="number">585</td><td class="number">0.4615</td><td class="number">0.4735</td><td class="number">−0.0120 <span class="interval">[−0.0428, +0.0188]</span></td><td class="number"><span class="interval">[−0.0472, +0.0232]</span></td>
  </tr>
  <tr><th scope="row">alpaca-13b</th><td class="number">582</td><td class="number">0.2388</td><td class="number">0.2938</td><td class="number">−0.0550 <span class="interval">[−0.0817, −0.0283]</span></td><td class="number"><span class="interval">[−0.0854, −0.0246]</span></td>
  </tr>
  <tr><th scope="row">llama-13b</th><td class="number">611</td><td class="number">0.1154</td><td class="number">0.1776</td><td class="number">−0.0622 <span class="interval">[−0.0847, −0.0397]</span></td><td class="number"><span class="interval">[−0.0893, −0.0351]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>The table gives each gap two intervals.
   The first, as in the published analysis, takes every comparison as independent.
   But the comparisons share
   <data data-key="questions" data-from="questions" data-format="auto">80</data>
   questions, and a judge that misreads a question misreads it for every pair of answers.
   The second is clustered by question, and the conclusions here rest on it.<sup id="fnref-clustered"><a class="footnote-ref" href="#fn-clustered">3</a></sup><small class="aside" id="fn-clustered" role="note"><b> 3 </b><span>The clustered intervals are new in this note.
   They use Student’s <em>t</em> with
   <data data-key="questions - 1" data-from="questions" data-format="auto">79</data>
   degrees of freedom.
   Without clustering,
   <data data-key="clear_if_independent" data-from="clear_if_independent" data-format="words">four</data>
   gaps would be clear of zero.</span> </small></p>
   <details class="cell">
  <summary>Code</summary>
  <div class="code">
  <pre tabindex="0"><code><span class="c1"># Win rates, strongest model first, and the direction of the judge's errors on its own answers.</span>&#10;
  <span class="n">rates</span> <span class="o">=</span> <span class="n">judging</span><span class="o">.</span><span class="n">win_rates</span><span class="p">(</span><span class="n">pairs</span><span class="p">)</span><span class="o">.</span><span class="n">sort_values</span><span class="p">(</span><span class="s2">"human"</span><span class="p">,</span> <span class="n">ascending</span><span class="o">=</span><span class="kc">False</span><span class="p">)</span>&#10;
  <span class="n">own</span> <span class="o">=</span> <span class="n">judging</span><span class="o">.</span><span class="n">by_model</span><span class="p">(</span><span class="n">pairs</span><span class="p">)</span><span class="o">.</span><span class="n">query</span><span class="p">(</span><span class="s2">"model == @JUDGE"</span><span class="p">)</span>&#10;
  </code></pre>
  </div>
  </details>
   <p>High agreement and a large gap do not contradict each other.
   Agreement counts mistakes, and a win rate adds them up with their signs.
   Mistakes that scatter cancel out, and mistakes that lean one way do not.
   Where GPT-4 and the humans differ about one of its own answers, it is the kinder of the two
   <data data-key="kinder" data-from="kinder" data-format="auto">159</data>
   times and the harsher
   <data data-key="harsher" data-from="harsher" data-format="auto">52</data>
   times.
   No count of matches can see that lean.</p>
   <h2 id="exaggeration-or-self-preference">Exaggeration, or self-preference?</h2>
   <p>Two stories fit <a class="reference" href="#fig-gaps">Figure 1</a>.
   Perhaps the judge exaggerates: it sees which model is stronger, and is surer of it than people are.
   That would lift the top of the table and push down the bottom.
   Or perhaps it favours itself.
   <span data-key='claim rates["gpt-4"].human == rates | map(attribute="human") | max' data-from="rates">GPT-4 is the strongest model here</span>
  , so both stories predict its gap, and they have to be fitted together.</p>
   <p>For each comparison, take the judge’s verdict minus the humans’, and fit</p>
   <p><span class="equation"><span class="maths" tabindex="0"><math display="block" alttext="\text{judge} - \text{human} = \alpha + \beta \, \text{margin} + \gamma \, \text{side}."><mtext>judge</mtext><mo>−</mo><mtext>human</mtext><mo>=</mo><mi>α</mi><mo>+</mo><mi>β</mi><mspace width="0.16666667em"></mspace><mtext>margin</mtext><mo>+</mo><mi>γ</mi><mspace width="0.16666667em"></mspace><mtext>side</mtext><mi>.</mi></math></span></span></p>
   <p>The margin is how much stronger the first model is than the second.<sup id="fnref-strength"><a class="footnote-ref" href="#fn-strength">4</a></sup><small class="aside" id="fn-strength" role="note"><b> 4 </b><span>A model’s strength is its human win rate with the comparison at hand left out, so that no verdict helps to predict itself.</span> </small> The side is <math alttext="+1"><mo lspace="0" rspace="0">+</mo><mn>1</mn></math> when GPT-4 wrote the first answer, <math alttext="-1"><mo lspace="0" rspace="0">−</mo><mn>1</mn></math> when it wrote the second, and <math alttext="0"><mn>0</mn></math> otherwise.</p>
   <figure class="table" id="tbl-fit" data-name="fit" data-from="fit">
  <figcaption id="tbl-fit-caption"><b class="label">Table 2.</b> The judge’s error, explained by strength and by authorship</figcaption>
  <div class="scroll" style="--width:82" role="region" tabindex="0" aria-label="Table 2">
  <table aria-labelledby="tbl-fit-caption">
  <thead>
  <tr><th scope="col">Term</th><th scope="col" class="number" data-format="fixed(4) | signed" data-source="estimate">Coefficient</th><th scope="col" class="number" data-format="fixed(4) | signed" data-source="hc3">HC3</th><th scope="col" class="number" data-format="pvalue" data-source="p"><em>p</em>, HC3</th><th scope="col" class="number" data-format="fixed(4) | signed" data-source="clustered">Clustered</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">strength margin</th><td class="number">+0.1240</td><td class="number"><span class="interval">[+0.0737, +0.1744]</span></td><td class="number">1.4 × 10⁻⁶</td><td class="number"><span class="interval">[+0.0586, +0.1894]</span></td>
  </tr>
  <tr><th scope="row">own side</th><td class="number">+0.0934</td><td class="number"><span class="interval">[+0.0564, +0.1304]</span></td><td class="number">7.5 × 10⁻⁷</td><td class="number"><span class="interval">[+0.0479, +0.1390]</span></td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>
  <span data-key='claim fit["strength margin"].clustered.low &gt; 0 and fit["own side"].clustered.low &gt; 0' data-from="fit">Both stories hold</span>
   (<a class="reference" href="#tbl-fit">Table 2</a>).
   The judge stretches a difference in strength by a further
   <data data-key='fit["strength margin"].estimate' data-from="fit" data-format="percent(0)">12%</data>
  .
   With that allowed for, it still gives its own side
   <data data-key='fit["own side"].estimate' data-from="fit" data-format="points(1)">9.3</data>
   points that the humans do not, which is
   <span data-key='claim fit["own side"].estimate &gt; rates["gpt-4"].gap.value / 2' data-from="fit rates">most of its gap</span>
  .</p>
   <h2 id="a-few-human-labels-repair-it">A few human labels repair it</h2>
   <p>Nobody has human verdicts on everything, or there would be no need for a judge.
   But a small sample of them measures the judge’s lean, which can then be taken off.
   This is prediction-powered inference, and we use the form called PPI++ (<a class="citation" href="#ref-angelopoulos2023">Angelopoulos et al., 2023</a>):</p>
   <p><span class="equation"><span class="maths" tabindex="0"><math display="block" alttext="\hat\theta = \lambda \, \bar{J}_\text{rest} + (\bar{H}_\text{sample} - \lambda \, \bar{J}_\text{sample})."><mover accent="true"><mi>θ</mi><mo stretchy="false">ˆ</mo></mover><mo>=</mo><mi>λ</mi><mspace width="0.16666667em"></mspace><msub><mover accent="true"><mi>J</mi><mo stretchy="false">¯</mo></mover><mtext>rest</mtext></msub><mo>+</mo><mo stretchy="false">(</mo><msub><mover accent="true"><mi>H</mi><mo stretchy="false">¯</mo></mover><mtext>sample</mtext></msub><mo>−</mo><mi>λ</mi><mspace width="0.16666667em"></mspace><msub><mover accent="true"><mi>J</mi><mo stretchy="false">¯</mo></mover><mtext>sample</mtext></msub><mo stretchy="false">)</mo><mi>.</mi></math></span></span></p>
   <p><math alttext="H"><mi>H</mi></math> and <math alttext="J"><mi>J</mi></math> are the humans’ and the judge’s verdicts.
   The weight <math alttext="\lambda"><mi>λ</mi></math> is tuned on the sample, and falls towards zero when the judge is no help.</p>
   <p>To test it we ran a simulation on the real verdicts.
   Of GPT-4’s
   <data data-key='rates["gpt-4"].n' data-from="rates" data-format="auto">578</data>
   comparisons, we kept the human verdicts on a random few, hid the rest, and tried to recover the full human win rate. <a class="reference" href="#fig-intervals">Figure 2</a> shows the first
   <data data-key="drawn" data-from="drawn" data-format="words">twenty</data>
   tries, and <a class="reference" href="#tbl-coverage">Table 3</a> sums up
   <data data-key="draws" data-from="draws" data-format="auto">600</data>
   at each budget.</p>
   <details class="cell">
  <summary>Code</summary>
  <div class="code">
  <pre tabindex="0"><code><span class="c1"># A simulation on the real verdicts: hide all but a few of the humans', and estimate their rate.</span>&#10;
  <span class="n">human</span><span class="p">,</span> <span class="n">judge</span> <span class="o">=</span> <span class="n">own</span><span class="o">.</span><span class="n">human</span><span class="o">.</span><span class="n">to_numpy</span><span class="p">(),</span> <span class="n">own</span><span class="o">.</span><span class="n">judge</span><span class="o">.</span><span class="n">to_numpy</span><span class="p">()</span>&#10;
  <span class="n">random</span> <span class="o">=</span> <span class="n">np</span><span class="o">.</span><span class="n">random</span><span class="o">.</span><span class="n">default_rng</span><span class="p">(</span><span class="mi">0</span><span class="p">)</span>&#10;
  <span class="n">draws</span> <span class="o">=</span> <span class="p">{</span><span class="n">budget</span><span class="p">:</span> <span class="n">judging</span><span class="o">.</span><span class="n">label_at_random</span><span class="p">(</span><span class="n">human</span><span class="p">,</span> <span class="n">judge</span><span class="p">,</span> <span class="n">budget</span><span class="p">,</span> <span class="n">DRAWS</span><span class="p">,</span> <span class="n">random</span><span class="p">)</span> <span class="k">for</span> <span class="n">budget</span> <span class="ow">in</span> <span class="n">BUDGETS</span><span class="p">}</span>&#10;
  <span class="n">coverage</span> <span class="o">=</span> <span class="n">pd</span><span class="o">.</span><span class="n">DataFrame</span><span class="p">([</span><span class="n">judging</span><span class="o">.</span><span class="n">coverage</span><span class="p">(</span><span class="n">each</span><span class="p">,</span> <span class="n">human</span><span class="o">.</span><span class="n">mean</span><span class="p">())</span> <span class="k">for</span> <span class="n">each</span> <span class="ow">in</span> <span class="n">draws</span><span class="o">.</span><span class="n">values</span><span class="p">()])</span>&#10;
  <span class="n">coverage</span> <span class="o">=</span> <span class="n">coverage</span><span class="o">.</span><span class="n">set_axis</span><span class="p">(</span><span class="n">pd</span><span class="o">.</span><span class="n">Index</span><span class="p">(</span><span class="n">BUDGETS</span><span class="p">,</span> <span class="n">name</span><span class="o">=</span><span class="s2">"labels"</span><span class="p">))</span>&#10;
  </code></pre>
  </div>
  </details>
   <figure class="chart" id="fig-intervals" data-name="intervals" data-from="intervals" data-alt="The judge’s own intervals are narrow and all miss the true rate. The human and PPI++ intervals are wide, and nearly all cross it." data-file="af0445f8b67c">
  <figcaption><b class="label">Figure 2.</b> Simulated: three kinds of 95% interval for GPT-4’s win rate, each drawn
   <data data-key="drawn" data-from="drawn" data-format="words">twenty</data>
   times with
   <data data-key="budget" data-from="budget" data-format="auto">100</data>
   human labels.
   Orange intervals miss the rate that all the human verdicts give.</figcaption>
  </figure>
   <figure class="table" id="tbl-coverage" data-name="coverage" data-from="coverage">
  <figcaption id="tbl-coverage-caption"><b class="label">Table 3.</b> Simulated: how often each interval holds the full human rate, and how wide it is</figcaption>
  <div class="scroll" style="--width:48" role="region" tabindex="0" aria-label="Table 3">
  <table aria-labelledby="tbl-coverage-caption">
  <thead>
  <tr><th scope="col">Human labels</th><th scope="col" class="number" data-format="percent(1)" data-source="judge_covers">GPT-4 covers</th><th scope="col" class="number" data-format="percent(1)" data-source="human_covers">Humans cover</th><th scope="col" class="number" data-format="percent(1)" data-source="ppi_covers">PPI++ covers</th><th scope="col" class="number" data-format="fixed(3)" data-source="human_width">Width, humans</th><th scope="col" class="number" data-format="fixed(3)" data-source="ppi_width">Width, PPI++</th>
  </tr>
  </thead>
  <tbody>
  <tr><th scope="row">60</th><td class="number">0.0%</td><td class="number">96.3%</td><td class="number">96.2%</td><td class="number">0.186</td><td class="number">0.175</td>
  </tr>
  <tr><th scope="row">100</th><td class="number">0.0%</td><td class="number">97.2%</td><td class="number">97.0%</td><td class="number">0.143</td><td class="number">0.136</td>
  </tr>
  <tr><th scope="row">150</th><td class="number">0.0%</td><td class="number">98.8%</td><td class="number">98.5%</td><td class="number">0.116</td><td class="number">0.112</td>
  </tr>
  </tbody>
  </table>
  </div>
  </figure>
   <p>The judge’s own interval
   <span data-key='claim coverage | map(attribute="judge_width") | max &lt; coverage | map(attribute="ppi_width") | min' data-from="coverage">is the narrowest</span>
  , and it
   <span data-key='claim coverage | map(attribute="judge_covers") | max == 0' data-from="coverage">never holds the truth</span>
  .
   More verdicts from GPT-4 would only tighten it around the wrong value.
   PPI++
   <span data-key='claim coverage | map(attribute="ppi_covers") | min &gt;= 0.95' data-from="coverage">covers at least as often as it promises</span>
  .<sup id="fnref-above"><a class="footnote-ref" href="#fn-above">5</a></sup><small class="aside" id="fn-above" role="note"><b> 5 </b><span>Coverage runs above the nominal 95% because each sample is a large share of the finite set whose rate is the target.</span> </small></p>
   <p>It is no free lunch, though.
   Its intervals are only
   <data data-key="narrower" data-from="narrower" data-format="percent(0)">5%</data>
   narrower than those from the human labels alone.<sup id="fnref-student"><a class="footnote-ref" href="#fn-student">6</a></sup><small class="aside" id="fn-student" role="note"><b> 6 </b><span>About
   <data data-key="from_t" data-from="from_t" data-format="points(0) | words">one</data>
   of those percentage points is bookkeeping: the human interval uses Student’s <em>t</em>, and PPI++ uses the normal distribution.</span> </small> With
   <data data-key="budget" data-from="budget" data-format="auto">100</data>
   labels there are just
   <data data-key="unlabelled_each" data-from="unlabelled_each" data-format="words">five</data>
   unlabelled comparisons for each labelled one, which leaves the judge little to add.
   Here
   <span data-key="claim 0 &lt; narrower &lt; 0.1" data-from="narrower">it is the human labels that do the repair</span>
  .</p>
   <h2 id="limits">Limits</h2>
   <ul>
  <li> <strong>The humans are not the truth.</strong> A human verdict here is the most common vote among at most
   <data data-key="most_votes" data-from="most_votes" data-format="words">seven</data>
   judges, and
   <data data-key="one_vote" data-from="one_vote" data-format="percent(0)">47%</data>
   of them rest on one vote.
   The gaps measure distance from these people. </li>
  <li> <strong>Self-preference is not fully identified.</strong> There is one judge, and it is also the strongest model.
   If exaggeration is steeper at the top than a straight line allows, the fit will credit that to self-preference. </li>
  <li> <strong>Only the gaps and the regression are clustered.</strong> The intervals for agreement take comparisons as independent, and so are probably too narrow.
   The simulation samples comparisons, not questions. </li>
  <li> <strong>Ties count a half.</strong> So does a split vote among the humans, and a comparison on which GPT-4 changed its mind when the answers were swapped. </li>
  <li> <strong>The models are from 2023.</strong> The size of the lean belongs to them.
   That agreement cannot reveal it holds for any judge. </li>
  </ul>
   <h2 id="prior-work">Prior work</h2>
   <p>The bias itself is not news. <a class="citation" href="#ref-zheng2023">Zheng et al. (2023)</a> raise it, as self-enhancement bias, in the paper that introduced this data, and <a class="citation" href="#ref-panickssery2024">Panickssery et al. (2024)</a> link it to a model’s ability to recognise its own text.
   What this analysis adds is the cost, in the units of a leaderboard.
   If you publish a win rate from a model judge, check the win rate against people, and not only the verdicts.</p>
  </div>
  <div data-part="references">
  <li id="ref-angelopoulos2023">A.
   N.
   Angelopoulos, J.
   C.
   Duchi and T.
   Zrnic (2023). <a href="https://arxiv.org/abs/2311.01453">PPI++: Efficient Prediction-Powered Inference</a>. arXiv:2311.01453.</li>
  <li id="ref-panickssery2024">A.
   Panickssery, S.
   R.
   Bowman and S.
   Feng (2024). <a href="https://arxiv.org/abs/2404.13076">LLM Evaluators Recognize and Favor Their Own Generations</a>. arXiv:2404.13076.</li>
  <li id="ref-zheng2023">Lianmin Zheng, Wei-Lin Chiang, Ying Sheng, Siyuan Zhuang, Zhanghao Wu, Yonghao Zhuang, Zi Lin, Zhuohan Li, Dacheng Li, Eric P.
   Xing et al. (2023). <a href="https://arxiv.org/abs/2306.05685">Judging LLM-as-a-Judge with MT-Bench and Chatbot Arena</a>. arXiv:2306.05685.</li>
  </div>
complete: true
