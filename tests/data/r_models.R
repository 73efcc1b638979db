# Rscript r_models.R > r_models.json
suppressPackageStartupMessages(library(effects))
tight <- glm.control(epsilon = 1e-14, maxit = 500)
first <- function(x) unname(head(x, 12))

adjusted <- function(fit, term, ...) {
  e <- Effect(term, fit, xlevels = list(...))
  list(x = list(...)[[term[1]]], y = c(e$fit), std_error = c(e$se))
}
prestige <- na.omit(Prestige)
years <- c(8, 11, 14)
effects <- list(
  transformed = adjusted(lm(prestige ~ education + log(income) + type, prestige), "education", education = years),
  squared = adjusted(lm(prestige ~ education + women + I(women^2), prestige), "education", education = years),
  interacting = adjusted(lm(prestige ~ education + income * women, prestige), "education", education = years),
  crossed = adjusted(lm(prestige ~ education + income * type, prestige), "education", education = years),
  curved = adjusted(lm(prestige ~ poly(education, 2) + income, prestige), "education", education = years),
  factor = adjusted(lm(prestige ~ type + income * women, prestige), "type"),
  logit = adjusted(glm(lfp ~ age + k5 * wc + inc, binomial, Mroz, control = tight), "age", age = c(32, 45, 58)),
  poisson = adjusted(glm(breaks ~ tension + wool, poisson, warpbreaks, control = tight), "tension")
)

described <- function(formula, family, data, term, ...) {
  fit <- glm(formula, family, data, control = tight, ...)
  list(
    estimate = coef(fit)[[term]], std_error = sqrt(vcov(fit)[term, term]),
    hat = first(hatvalues(fit)), cooks_d = first(cooks.distance(fit)),
    student = first(rstudent(fit)), dfbetas = first(dfbetas(fit)[, term])
  )
}
volume <- function(family, ...) described(Volume ~ Girth + Height, family, trees, "Girth", ...)
stations <- function(family) described(stations ~ mag + depth, family, quakes, "mag")
working <- function(family) described(lfp ~ inc + age, family, Mroz, "inc")
glms <- suppressWarnings(list(
  "Gamma InversePower" = volume(Gamma()),
  "Gamma Log" = volume(Gamma("log")),
  "Gamma Identity" = volume(Gamma("identity")),
  "InverseGaussian InverseSquared" = volume(inverse.gaussian(), start = c(1e-3, 0, 0)),
  "InverseGaussian Log" = volume(inverse.gaussian("log")),
  "InverseGaussian Identity" = volume(inverse.gaussian("identity")),
  "Gaussian Log" = volume(gaussian("log")),
  "Gaussian InversePower" = volume(gaussian("inverse")),
  "Poisson Log" = stations(poisson()),
  "Poisson Identity" = described(stations ~ mag + depth, poisson("identity"), quakes, "mag", start = c(30, 0, 0)),
  "Poisson Sqrt" = stations(poisson("sqrt")),
  "Binomial Probit" = working(binomial("probit")),
  "Binomial CLogLog" = working(binomial("cloglog")),
  "Binomial Log" = described(lfp ~ inc + age, binomial("log"), Mroz, "inc", start = c(-1, 0, 0)),
  "Binomial Identity" = described(lfp ~ age + k618, binomial("identity"), Mroz, "age")
))
cat(jsonlite::toJSON(list(effects = effects, glms = glms), digits = 11, auto_unbox = TRUE, null = "null", pretty = TRUE), "\n", sep = "")
