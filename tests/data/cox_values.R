# Rscript cox_values.R > cox_values.json
library(survival)
library(splines)
d <- transform(gbsg, time = ceiling(rfstime / 90), w = 1 + pid %% 3)
d$entry <- pmin(d$pid %% 5, d$time - 1)
rows <- seq(1, nrow(d), 49)
numbers <- function(x) paste0("[", paste(sprintf("%.10g", x), collapse = ", "), "]")
martingale <- function(...) numbers(resid(coxph(..., data = d))[rows])
B <- bs(d$age, df = 4)
spline <- coxph(Surv(time, status) ~ B + nodes, d)
L <- sweep(predict(B, range(d$age)), 2, predict(B, 50))
height <- L %*% coef(spline)[1:4]
margin <- qnorm(0.975) * sqrt(rowSums((L %*% vcov(spline)[1:4, 1:4]) * L))
plain <- Surv(time, status) ~ age + nodes
late <- Surv(entry, time, status) ~ age + nodes + strata(grade)
values <- c(
  rows = numbers(rows - 1),
  efron = martingale(plain),
  breslow = martingale(plain, ties = "breslow"),
  late = martingale(late),
  weighted = numbers(resid(coxph(late, d, weights = w))[rows]),
  ends = numbers(exp(c(height, height - margin, height + margin)))
)
cat("{\n", paste0('"', names(values), '": ', values, collapse = ",\n"), "\n}\n", sep = "")
