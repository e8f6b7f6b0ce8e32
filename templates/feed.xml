{% from "parts/notices.html" import notice %}
{# Every note and correction is an entry. The latest notes come with their whole text. #}
{% set notes = notes | rejectattr("note.page") | list %}
{% set dates = notes | map(attribute="note.date") | map("string") | list + notices | map(attribute="1.correction.date") | list %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.settings.language }}">
<id>{{ article.record.record.id if article.record else "" }}</id>
<title>{{ site.title }}</title>
<updated>{{ (dates | max | default("1970-01-01"))[:10] }}T00:00:00Z</updated>
<link href="{{ root or './' }}"/>
<link rel="self" href="{{ root }}feed.xml"/>
{% for name in site.author %}
<author><name>{{ name }}</name></author>
{% endfor %}
{% for page, each in notices %}
{% set address = page.address_of(each) %}
<entry>
<id>{{ correction_id(page, each.correction) }}</id>
<title>{{ each.correction.kind | capitalize }}: {{ each.correction.title }}</title>
<link href="{{ root or './' }}{{ address }}"/>
<updated>{{ each.correction.date }}T00:00:00Z</updated>
<content type="html">{{ notice(each, show(each.reason.body.html, page), anchored=false) | forceescape }}</content>
</entry>
{% endfor %}
{% for each in notes | reverse %}
{% set address = each.note.address | urlencode %}
{% set published = (each.note.date - each.note.offset).isoformat(timespec="seconds") ~ "Z" %}
<entry>
<id>{{ each.record.record.id if each.record else address }}</id>
<title>{{ each.title }}</title>
<link href="{{ root }}{{ address }}"/>
<published>{{ published }}</published>
<updated>{{ [published, each.updated and each.updated ~ "T00:00:00Z"] | max }}</updated>
{% for name in each.note.author %}
<author><name>{{ name }}</name></author>
{% endfor %}
<summary>{{ each.retraction.reason.body.text if each.retraction else each.page.summary.text }}</summary>
{% if loop.index <= 10 and not each.retraction %}
<content type="html">{{ show(each.page.body.html, each) | forceescape }}</content>
{% endif %}
</entry>
{% endfor %}
</feed>
