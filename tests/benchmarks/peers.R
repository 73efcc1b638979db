# Rscript peers.R JOB DATA.csv: print the median seconds from data frame to PNG.
suppressPackageStartupMessages({
  library(car)
  library(fixest)
  library(ggplot2)
  library(ggrepel)
})
args <- commandArgs(trailingOnly = TRUE)
d <- as.data.frame(data.table::fread(args[2]))
setFixest_nthreads(parallel::detectCores())
setFixest_notes(FALSE)
file <- tempfile(fileext = ".png")

on_page <- function(draw) {
  png(file, width = 8, height = 6, units = "in", res = 150)
  on.exit(dev.off())
  draw()
}
all_terms <- function() lm(y ~ ., d[grep("^(x[0-9]+|y)$", names(d))])
residualize <- function() {
  fits <- feols(c(y, x) ~ z0 | worker + firm, d)
  data.frame(y = resid(fits[[1]]), x = resid(fits[[2]]))
}
with_band <- function(points, slope, margin) {
  ends <- data.frame(x = c(min(points$x), 0, max(points$x)))
  ends$y <- slope * ends$x
  ggplot(points, aes(x, y)) +
    geom_point(size = if (nrow(points) > 1e4) 0.1 else 1.5, alpha = 0.3) +
    geom_ribbon(aes(ymin = y - margin * abs(x), ymax = y + margin * abs(x)), ends, alpha = 0.2) +
    geom_line(data = ends)
}

jobs <- list(
  av_plots = function() on_page(function() avPlots(all_terms(), id = FALSE, layout = c(3, 4), ask = FALSE)),
  cr_plots = function() on_page(function() crPlots(all_terms(), layout = c(2, 3), ask = FALSE)),
  residualize = residualize,
  poisson = function() fepois(count ~ x + z0 | worker + firm, d, cluster = ~firm),
  instrumental = function() feols(y ~ z0 | worker + firm | x ~ instrument, d, cluster = ~firm),
  fixed_effects = function() {
    fit <- feols(y ~ x + z0 | worker + firm, d, cluster = ~firm, demeaned = TRUE)
    x <- lm.fit(fit$X_demeaned[, 2, drop = FALSE], fit$X_demeaned[, 1])$residuals
    slope <- coef(fit)[["x"]]
    points <- data.frame(x = x, y = slope * x + resid(fit))
    on_page(function() print(with_band(points, slope, confint(fit)["x", 2] - slope)))
  },
  repel = function() {
    fit <- lm(mpg ~ hp + wt + cyl, d)
    points <- data.frame(x = resid(lm(hp ~ wt + cyl, d)), y = resid(lm(mpg ~ wt + cyl, d)), name = d$name)
    slope <- coef(fit)[["hp"]]
    plot <- with_band(points, slope, confint(fit)["hp", 2] - slope) +
      geom_rug() +
      geom_text_repel(aes(label = name), max.overlaps = Inf, seed = 1, size = 2.8)
    on_page(function() print(plot))
  }
)

time <- function() system.time(jobs[[args[1]]]())[["elapsed"]]
first <- time()
cat(if (first > 4) first else median(replicate(5, time())))
