<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>{{ site.url }}</loc></url>
<url><loc>{{ site.url }}corrections/</loc></url>
{% for each in notes %}
<url><loc>{{ site.url }}{{ each.note.address | urlencode }}</loc>{% if not each.note.page %}<lastmod>{{ [each.note.date.date().isoformat(), each.updated] | max }}</lastmod>{% endif %}</url>
{% if each.plan %}
<url><loc>{{ site.url }}{{ each.note.address | urlencode }}plan/</loc></url>
{% endif %}
{% endfor %}
</urlset>
