# Rscript r_values.R > r_values.json
suppressPackageStartupMessages({
  library(car)
  library(effects)
  library(fixest)
  library(sandwich)
})
setFixest_notes(FALSE)
prestige <- na.omit(Prestige)
first <- function(x) unname(head(x, 12))
row_of <- function(fit, term, ...) {
  table <- coeftable(fit, ...)
  list(estimate = table[term, 1], std_error = table[term, 2], p_value = table[term, 4])
}

# The coordinates that a plot function hands to plot()
plotted <- function(call) {
  seen <- new.env()
  assign("seen", seen, globalenv())
  suppressMessages(trace(graphics::plot.xy, quote(if (is.null(seen$xy)) seen$xy <- xy), print = FALSE, where = asNamespace("graphics")))
  pdf(NULL)
  force(call)
  dev.off()
  seen$xy
}
ceres <- plotted(ceresPlot(lm(prestige ~ income + education + women, Prestige), "income", smooth = FALSE))

effect_of <- function(formula, moderator) {
  fit <- do.call(lm, list(formula, quote(prestige)))
  effect <- Effect(c("income", moderator), fit, residuals = TRUE, xlevels = list(income = c(5000, 8000)))
  held <- effect$x[[moderator]]
  list(income = effect$x$income, held = if (is.factor(held)) as.character(held) else held, fit = as.vector(effect$fit))
}

chicks <- as.data.frame(ChickWeight)
poisson <- glm(carb ~ wt + hp, poisson, mtcars, control = list(epsilon = 1e-14))
gamma <- glm(mpg ~ wt + hp, Gamma("log"), mtcars, control = list(epsilon = 1e-14))
robust <- function(fit, term) sapply(paste0("HC", 0:3), \(type) sqrt(vcovHC(fit, type)[term, term]), simplify = FALSE)

values <- list(
  versions = sapply(c("base", "car", "effects", "fixest", "sandwich"), \(p) format(packageVersion(p)), simplify = FALSE),
  ceres = ceres$y - mean(ceres$y),
  effects = list(
    type = effect_of(prestige ~ income * type + education, "type"),
    women = effect_of(prestige ~ income * women + education, "women"),
    chained = effect_of(prestige ~ income * women + women * education, "women")
  ),
  clustered = list(
    chick = row_of(feols(weight ~ Time + Diet, chicks, cluster = ~Chick), "Time"),
    nested = row_of(feols(weight ~ Time | Diet, chicks, cluster = ~Chick), "Time"),
    two_way = row_of(feols(weight ~ Time | Chick, chicks, cluster = ~ Chick + Time), "Time"),
    not_positive = row_of(suppressWarnings(feols(mpg ~ wt + hp + qsec, mtcars, cluster = ~ cyl + gear)), "wt"),
    weighted = row_of(feols(mpg ~ wt | cyl + am, mtcars, weights = ~hp, cluster = ~gear), "wt"),
    crossed = row_of(feols(mpg ~ wt | cyl^am, mtcars, cluster = ~cyl), "wt"),
    poisson = row_of(feglm(carb ~ wt + hp, mtcars, "poisson", cluster = ~gear, glm.tol = 1e-11), "hp")
  ),
  poisson = c(robust(poisson, "hp"), list(hat = first(hatvalues(poisson)), cooks_d = first(cooks.distance(poisson)))),
  gamma = as.list(setNames(coef(summary(gamma))["wt", c(1, 2, 4)], c("estimate", "std_error", "p_value"))),
  type_test = Anova(lm(prestige ~ income + education + type, prestige))["type", c("F value", "Pr(>F)")] |> unlist() |> unname()
)
cat(jsonlite::toJSON(values, digits = 12, auto_unbox = TRUE, pretty = TRUE), "\n")
