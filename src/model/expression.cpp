#include "model/expression.hpp"

#include <fmt/ranges.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

const std::map<std::string, double (*)(double)> functions = {
    {"abs", [](double x) { return std::abs(x); }},
    {"cos", portable::cos},
    {"erf", [](double x) { return 1 - portable::erfc(x); }},
    {"erfc", portable::erfc},
    {"exp", portable::exp},
    {"ln", portable::log},
    {"log", portable::log},
    {"sin", portable::sin},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"step", [](double x) { return x < 0 ? 0.0 : 1.0; }},
    {"tanh", [](double x) { return 1 - 2 / (portable::exp(2 * x) + 1); }}};

/// muParser's own functions and powers call the host's libm, and it may regroup or fuse operations.
/// So it does no arithmetic at all here.
struct Formula {
  explicit Formula(const std::string& text) {
    parser.ClearFun();
    parser.ClearConst();
    parser.EnableOptimizer(false);
    parser.EnableBuiltInOprt(false);
    parser.DefineOprt(
        "+", [](double a, double b) { return a + b; }, mu::prADD_SUB);
    parser.DefineOprt(
        "-", [](double a, double b) { return a - b; }, mu::prADD_SUB);
    parser.DefineOprt(
        "*", [](double a, double b) { return a * b; }, mu::prMUL_DIV);
    parser.DefineOprt(
        "/", [](double a, double b) { return a / b; }, mu::prMUL_DIV);
    for (const char* power : {"^", "**"})
      parser.DefineOprt(power, portable::pow, mu::prPOW, mu::oaRIGHT);
    for (const auto& [name, function] : functions) parser.DefineFun(name, function);
    parser.DefineFun("min",
                     static_cast<mu::fun_type2>([](double a, double b) { return std::min(a, b); }));
    parser.DefineFun("max",
                     static_cast<mu::fun_type2>([](double a, double b) { return std::max(a, b); }));
    parser.DefineFun("pow", portable::pow);
    parser.DefineConst("pi", std::numbers::pi);
    parser.DefineVar("r", &r);
    parser.SetExpr(text);
  }

  double r = 0;
  mu::Parser parser;
};

}  // namespace

Expression::Expression(std::string text) : text_(std::move(text)) {
  try {
    Formula formula(text_);
    bool has_r = false;
    for (const auto& variable : formula.parser.GetUsedVar()) {
      has_r |= variable.first == "r";
      if (variable.first != "r") parameters_.push_back(variable.first);
    }
    for (const std::string& name : parameters_) formula.parser.DefineConst(name, 1);
    formula.parser.Eval();
    if (formula.parser.GetNumResults() != 1)
      throw InputError("the energy has a comma outside a function. A decimal point is '.'");
    if (!has_r) throw InputError("the energy does not depend on the distance, which is called r");
  } catch (const mu::ParserError& error) {
    std::vector<std::string> names;
    names.reserve(functions.size());
    for (const auto& function : functions) names.push_back(function.first);
    throw InputError(
        fmt::format("cannot read the energy: {}\n  It may have + - * / ^, r, pi, parameters, min, "
                    "max, pow, {}.",
                    error.GetMsg(), fmt::join(names, ", ")));
  }
}

std::function<double(double)> Expression::with(const std::vector<double>& values) const {
  const auto formula = std::make_shared<Formula>(text_);
  for (std::size_t i = 0; i < parameters_.size(); ++i)
    formula->parser.DefineConst(parameters_[i], values.at(i));
  return [formula](double r) {
    formula->r = r;
    return formula->parser.Eval();
  };
}

}  // namespace lockstep
