"""The one place that touches plotnine's build steps and undocumented names."""
