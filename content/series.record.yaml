# What readers are shown. The build writes it, and you commit it.
format: 3
title: "Measuring LLM judges honestly"
date: "0001-01-01"
id: "urn:onrecord:df66ae017a24b89b76da89a8b4cf0938"
version: 1
page: |2
  <div data-part="title">Measuring LLM judges honestly</div>
  <div data-part="summary">Language models now grade other language models.
   These notes measure the graders, and show how the obvious measurements mislead.</div>
  <div data-part="body">
  <p>A judge can look trustworthy by one number and be wrong by the number that you care about.
   GPT-4 agrees with people on
   <data data-key='notes["mt-bench"].agreement.accuracy.value' data-from="mt-bench/agreement" data-format="percent(0)">88%</data>
   of decisive comparisons, and <a href="mt-bench.md">still overstates its own win rate</a> by
   <data data-key='notes["mt-bench"].rates["gpt-4"].gap.value' data-from="mt-bench/rates" data-format="points(1)">12.7</data>
   points.</p>
   <p>Measuring that bias is no easier.
   When small open models graded each other blind, we predicted that they would favour themselves, and <a href="self-preference.md">measured
   <data data-key='notes["self-preference"].aggregate.value' data-from="self-preference/aggregate" data-format="fixed(2) | signed">−0.37</data>
  </a> instead.
   The obvious estimator gave one model
   <data data-key='notes["self-preference"].estimates["flan-t5-base"].naive.value' data-from="self-preference/estimates" data-format="fixed(1) | signed">+1.5</data>
  , and the obvious fix gave it
   <data data-key='notes["self-preference"].estimates["flan-t5-base"].within.value' data-from="self-preference/estimates" data-format="fixed(1) | signed">−2.2</data>
  .</p>
   <p>The lesson is the same both times: check the quantity that you mean to publish, and ask what else could move it.
   We hold ourselves to that.
   Every result here is computed from data that you can download, and none can change without a <a href="corrections/">dated correction</a>.</p>
  </div>
  <div data-part="references"></div>
complete: true
