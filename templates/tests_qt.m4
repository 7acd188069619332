// Written by lurch tests. It runs the tests of tests.json on QScxmlStateMachine, in virtual time.
//
//   c++ -std=c++17 -fPIC driver.cpp -o driver $(pkg-config --cflags --libs Qt6Core) -lQt6Scxml
//   ./driver [--show] [CHART [TESTS.json]]
//
// With --show it checks nothing, and prints what the machine does at each step.
#include <QtCore>
#include <QtScxml/QScxmlDataModel>
#include <QtScxml/QScxmlStateMachine>
#include <cstdio>
#include <map>
#include <memory>

static const char USUAL_CHART[] = "the_chart", USUAL_TESTS[] = "the_tests";

static void say(const QString &line) {
    std::puts(qUtf8Printable(line));
}

static QString spell(const QJsonValue &value) {
    QString array = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
    return array.mid(1, array.size() - 2);
}

static QJsonValue parse(const QString &text) {
    return QJsonDocument::fromJson(("[" + text + "]").toUtf8()).array().at(0);
}

// Whether a value is the expected one, in which null stands for anything.
static bool matches(const QJsonValue &expected, const QJsonValue &got) {
    bool all = true;
    for (const QString &key : expected.toObject().keys())
        all = all && matches(expected[key], got[key]);
    for (int at = 0; at < expected.toArray().size(); at++)
        all = all && matches(expected[at], got[at]);
    if (expected.isObject() || expected.isArray())
        return all && expected.toArray().size() == got.toArray().size();
    if (expected.isDouble() && got.isDouble())
        return qAbs(expected.toDouble() - got.toDouble()) <= 1e-12 * qAbs(expected.toDouble());
    return expected.isNull() || expected.isUndefined() || expected == got;
}

// ---- An event dispatcher whose timers fire only when a test moves its clock.

class Clock : public QAbstractEventDispatcher {
  public:
    qint64 now = 0;

    // False if the events do not stop.
    bool drain() {
        int rounds = 0;
        for (posted = true; posted && rounds < MOST_ROUNDS; rounds++) {
            posted = false;
            QCoreApplication::sendPostedEvents();
        }
        return !posted;
    }

    bool runUntil(qint64 end) {
        bool rests = drain();
        for (int fired = 0; rests && !timers.empty() && timers.begin()->first <= end; fired++) {
            Timer timer = timers.begin()->second;
            now = timers.begin()->first;
            timers.erase(timers.begin());
            timers.insert({now + timer.interval, timer});
            QTimerEvent event(timer.id);
            QCoreApplication::sendEvent(timer.object, &event);
            rests = drain() && fired < MOST_ROUNDS;
        }
        now = end;
        return rests;
    }

    void registerTimer(int id, qint64 interval, Qt::TimerType, QObject *object) override {
        timers.insert({now + interval, {id, interval, object}});
    }
    bool unregisterTimer(int id) override { return remove(id, nullptr); }
    bool unregisterTimers(QObject *object) override { return remove(-1, object); }
    QList<TimerInfo> registeredTimers(QObject *) const override { return {}; }
    int remainingTime(int) override { return -1; }
    bool processEvents(QEventLoop::ProcessEventsFlags) override { return !drain(); }
    void wakeUp() override { posted = true; }
    void interrupt() override {}
    void registerSocketNotifier(QSocketNotifier *) override {}
    void unregisterSocketNotifier(QSocketNotifier *) override {}

  private:
    enum { MOST_ROUNDS = 100000 };
    struct Timer {
        int id;
        qint64 interval;
        QObject *object;
    };
    std::multimap<qint64, Timer> timers; // by deadline, and then in the order armed
    bool posted = false;

    bool remove(int id, const QObject *object) {
        size_t before = timers.size();
        for (auto at = timers.begin(); at != timers.end();)
            at = at->second.id == id || at->second.object == object ? timers.erase(at) : ++at;
        return timers.size() < before;
    }
};

// ---- The host. An ECMAScript chart is loaded with a stub for each function of the host, and with
// each guessed part of a condition replaced by a question to the test. The stubs and the driver
// talk through two strings in the data of the chart.

static const char GUESS[] = R"js((function (text) {
    var all = JSON.parse(lurchAnswers), left = all[text] || [false], first = left[0];
    if (left.length > 1) { left.shift(); lurchAnswers = JSON.stringify(all); }
    return first;
}))js";

static const char STUB[] = R"js((function () {
    var plain = function (x) { return typeof x == "object" ? null : x; };
    var call = {name: %1, arguments: Array.prototype.map.call(arguments, plain)};
    lurchCalls += (lurchCalls ? "," : "") + JSON.stringify(call);
}))js";

struct Suite {
    QString chartPath;
    QByteArray chart;
    QJsonObject json;
    QString prefix;         // of the states and data of the chart, if it invokes others
    QStringList guesses;    // all that the tests answer, the longest first
    QSet<QString> steered;  // those that were found in a condition
    QSet<QString> checked;  // the functions whose calls are compared
    bool hasHost = false;
};

// A guess of "a == b" also stands for "a != b".
static QString steer(Suite &suite, QString condition) {
    static const QRegularExpression equality("^(.*) =(==?) (.*)$");
    for (int number = 0; number < suite.guesses.size(); number++) {
        QString guess = suite.guesses[number], ask = QString("lurchGuess(%1)").arg(number);
        QRegularExpressionMatch sides = equality.match(guess);
        for (QString sign : {"=", "!"}) {
            QString pattern = !sides.hasMatch()
                ? QRegularExpression::escape(guess)
                : QRegularExpression::escape(sides.captured(1)) + "\\s*" + sign +
                      sides.captured(2) + "\\s*" + QRegularExpression::escape(sides.captured(3));
            // It must be a whole operand of !, && or ||.
            QRegularExpression operand("((?:^|&&|\\|\\|)[\\s!(]*)" + pattern +
                                       "(?=[\\s)]*(?:;?\\s*$|&&|\\|\\||\\?))");
            if (condition.contains(operand))
                suite.steered.insert(guess);
            condition.replace(operand, (sign == "!" ? "\\1!" : "\\1") + ask);
        }
    }
    return condition;
}

// An object of stubs for the functions whose names start with the path, or else the stub itself.
static QString stubFor(const QStringList &functions, const QString &path) {
    QStringList members;
    for (const QString &name : functions) {
        QString key = name.mid(path.size() + 1).section(".", 0, 0);
        if (name.startsWith(path + "."))
            members << spell(key) + ": " + stubFor(functions, path + "." + key);
    }
    members.removeDuplicates();
    return members.empty() ? QString(STUB).arg(spell(path)) : "({" + members.join(", ") + "})";
}

static void declareHost(Suite &suite, QXmlStreamWriter &out, const QString &prefix) {
    static const QRegularExpression dotted("^[\\w$]+(\\.[\\w$]+)*$");
    QMap<QString, QString> data{
        {"lurchAnswers", "\"{}\""}, {"lurchCalls", "\"\""}, {"lurchGuess", GUESS}};
    QStringList functions;
    for (const QJsonValue function : suite.json["functions"].toArray()) {
        QString name = function["name"].toString();
        if (name.contains(dotted))
            functions << name;
        if (name.contains(dotted) && !function["query"].toBool())
            suite.checked.insert(name);
    }
    for (const QString &name : functions)
        data[name.section(".", 0, 0)] = stubFor(functions, name.section(".", 0, 0));
    out.writeStartElement(prefix + "datamodel");
    for (const QString &id : data.keys()) {
        out.writeEmptyElement(prefix + "data");
        out.writeAttribute("id", id);
        out.writeAttribute("expr", data[id]);
    }
    out.writeEndElement();
}

// Only the outermost chart gets a host. One that needs none, or that is not XML, is left as it is.
static void addHost(Suite &suite) {
    QByteArray changed;
    QXmlStreamReader in(suite.chart);
    QXmlStreamWriter out(&changed);
    in.setNamespaceProcessing(false);
    bool scripted = false;
    for (int charts = 0; !in.atEnd();) {
        in.readNext();
        QString name = in.qualifiedName().toString();
        bool isChart = name.section(":", -1) == "scxml";
        charts += isChart * (in.isStartElement() - in.isEndElement());
        if (in.isStartElement()) {
            out.writeStartElement(name);
            for (const QXmlStreamAttribute &attribute : in.attributes()) {
                QString key = attribute.qualifiedName().toString();
                QString value = attribute.value().toString();
                out.writeAttribute(key, scripted && charts == 1 && key == "cond" ? steer(suite, value)
                                                                                : value);
            }
            if (isChart && charts == 1 &&
                (scripted = in.attributes().value("datamodel") == QString("ecmascript")))
                declareHost(suite, out, name.chopped(5));
        } else if (in.isEndElement()) {
            out.writeEndElement();
        } else if (in.isCharacters()) {
            out.writeCharacters(in.text().toString());
        }
    }
    suite.hasHost = scripted && !in.hasError() &&
                    !(suite.guesses.empty() && suite.json["functions"].toArray().empty());
    if (suite.hasHost)
        suite.chart = changed;
}

// ---- One test.

static std::unique_ptr<QScxmlStateMachine> load(Suite &suite) {
    QBuffer buffer(&suite.chart);
    buffer.open(QIODevice::ReadOnly);
    return std::unique_ptr<QScxmlStateMachine>(QScxmlStateMachine::fromData(&buffer, suite.chartPath));
}

class Run {
  public:
    QString expected, got; // after a failure

    Run(Suite &suite, Clock &clock) : suite(suite), clock(clock), machine(load(suite)) {
        clock.now = 0;
        machine->connectToEvent("*", [this](const QScxmlEvent &event) {
            events << event.name();
            payloads << QJsonValue::fromVariant(event.data());
        });
    }

    // No timer is due before the end of a wait, so nothing may happen until its last millisecond.
    bool waitsQuietly(const QJsonObject &step) {
        QStringList before = activeStates();
        forget();
        if (step["kind"] == "wait" && qint64(step["time"].toDouble()) > clock.now)
            clock.runUntil(qint64(step["time"].toDouble()) - 1);
        return agree("until 1 ms before that, the states ", before, activeStates()) &&
               agree("until 1 ms before that, the events ", {}, events);
    }

    bool take(const QJsonObject &step) {
        QString answers = answersFor(step);
        forget();
        if (step["kind"] == "start") {
            machine->setInitialValues(suite.hasHost ? QVariantMap{{"lurchAnswers", answers}}
                                                    : QVariantMap());
            machine->start();
        } else if (suite.hasHost) {
            machine->dataModel()->setScxmlProperty("lurchAnswers", answers, "the test");
        }
        if (step["kind"] == "event") {
            machine->submitEvent(step["event"].toString(), step["data"].isUndefined()
                                                               ? QVariant()
                                                               : step["data"].toVariant());
            events.clear();
            payloads.clear();
        }
        return clock.runUntil(qint64(step["time"].toDouble())) ||
               fail("that the machine comes to rest", "events without end");
    }

    bool isAsExpected(const QJsonObject &step) {
        return statesAgree(step) && eventsAgree(step) && callsAgree(step) && dataAgrees(step);
    }

    QString describe() {
        return spell(QJsonObject{{"states", QJsonArray::fromStringList(activeStates())},
                                 {"events", QJsonArray::fromStringList(events)},
                                 {"calls", calls()}});
    }

  private:
    Suite &suite;
    Clock &clock;
    QStringList events; // that came into the external queue in this step
    QList<QJsonValue> payloads;
    QJsonObject lastAnswers;
    QMap<QString, QJsonValue> data;
    std::unique_ptr<QScxmlStateMachine> machine;

    bool fail(const QString &wanted, const QString &instead) {
        expected = wanted;
        got = instead;
        return false;
    }

    bool agree(const QString &what, const QStringList &wanted, const QStringList &seen) {
        return wanted == seen || fail(what + spell(QJsonArray::fromStringList(wanted)),
                                      what + spell(QJsonArray::fromStringList(seen)));
    }

    void forget() {
        events.clear();
        payloads.clear();
        if (suite.hasHost && machine->isInitialized())
            machine->dataModel()->setScxmlProperty("lurchCalls", QString(""), "the test");
    }

    // The answers of a step are given in turn. After them the last one holds, even in later steps.
    QString answersFor(const QJsonObject &step) {
        QJsonObject answers = lastAnswers, own;
        for (const QJsonValue guess : step["guesses"].toArray()) {
            QString key = QString::number(suite.guesses.indexOf(guess["condition"].toString()));
            answers[key] = own[key] = own[key].toArray() << guess["answer"];
            lastAnswers[key] = QJsonArray{guess["answer"]};
        }
        return spell(answers);
    }

    QStringList activeStates() const {
        QStringList states = machine->activeStateNames(true);
        states.removeAll(QString());
        states.sort();
        return states;
    }

    QJsonArray calls() const {
        QJsonArray checked;
        QString all = suite.hasHost ? machine->dataModel()->scxmlProperty("lurchCalls").toString() : "";
        for (const QJsonValue call : parse("[" + all + "]").toArray())
            if (suite.checked.contains(call["name"].toString()))
                checked << call;
        return checked;
    }

    // Qt has no names for the states of invoked charts, nor for those without an id.
    bool statesAgree(const QJsonObject &step) {
        QStringList wanted, named = machine->stateNames(false);
        for (const QJsonValue state : step["states"].toArray()) {
            QString id = state.toString().mid(suite.prefix.size());
            if (state.toString().startsWith(suite.prefix) && named.contains(id))
                wanted << id;
        }
        wanted.sort();
        return agree("the states ", wanted, activeStates());
    }

    // Qt shows each event as it is queued, which is also how a host hears of a <send>. A machine
    // that ends takes no more of them, and an invoked one has a queue of its own.
    bool eventsAgree(const QJsonObject &step) {
        QStringList wanted = step["takes"].toVariant().toStringList(), seen = events;
        if (step["competed"].toBool()) {
            wanted.sort();
            seen.sort();
        }
        if (!suite.prefix.isEmpty())
            return true;
        if (machine->isRunning() && !agree("the events ", wanted, seen))
            return false;
        for (const QJsonValue send : step["sends"].toArray()) {
            bool found = !send["target"].isUndefined() || !send["delay"].isUndefined() ||
                         !send["event"].isString();
            for (int at = 0; at < events.size(); at++)
                found |= send["event"] == events[at] && matches(send["data"], payloads[at]);
            int namesake = events.indexOf(send["event"].toString());
            if (!found)
                return fail("a send of " + send["event"].toString() + " " + spell(send["data"]),
                            namesake < 0 ? "none" : "one with " + spell(payloads[namesake]));
        }
        return true;
    }

    bool callsAgree(const QJsonObject &step) {
        QJsonArray wanted;
        for (const QJsonValue call : step["calls"].toArray())
            if (suite.checked.contains(call["name"].toString()))
                wanted << QJsonObject{{"name", call["name"]}, {"arguments", call["arguments"]}};
        return matches(wanted, calls()) ||
               fail("the calls " + spell(wanted), "the calls " + spell(calls()));
    }

    bool dataAgrees(const QJsonObject &step) {
        const QJsonObject changed = step["changed"].toObject();
        for (const QString &name : changed.keys())
            if (name.startsWith(suite.prefix))
                data[name.mid(suite.prefix.size())] = parse(changed[name].toString());
        QScxmlDataModel *model = machine->dataModel();
        for (const QString &name : data.keys()) {
            if (!model || !model->hasScxmlProperty(name))
                continue;
            QJsonValue value = QJsonValue::fromVariant(model->scxmlProperty(name));
            if (!matches(data[name], value))
                return fail(name + " = " + spell(data[name]), name + " = " + spell(value));
        }
        return true;
    }
};

// Empty if the driver can run the test.
static QString obstacleTo(const Suite &suite, const QJsonObject &test) {
    for (const QJsonValue caveat : test["caveats"].toArray())
        if (caveat == "race" || caveat == "choice")
            return "it needs a " + caveat.toString() + " that no driver can force";
    for (const QJsonValue step : test["steps"].toArray()) {
        if (step["chart"].isString() && step["chart"].toString() + "." != suite.prefix)
            return "it gives an event straight to the invoked chart " + step["chart"].toString();
        for (const QJsonValue guess : step["guesses"].toArray())
            if (!suite.hasHost || guess["in_script"].toBool() ||
                (!suite.prefix.isEmpty() && !suite.steered.contains(guess["condition"].toString())))
                return "the driver cannot give the answer to " + guess["condition"].toString();
    }
    return "";
}

static QString describe(const QJsonObject &step) {
    if (step["kind"] == "wait")
        return QString("at %1 ms, after a wait").arg(spell(step["time"]));
    QString text = step["kind"] == "start" ? "the start" : step["event"].toString();
    return step.contains("data") ? text + " " + spell(step["data"]) : text;
}

static bool passes(Suite &suite, Clock &clock, const QJsonObject &test, bool shows) {
    Run run(suite, clock);
    const QJsonArray steps = test["steps"].toArray();
    for (int number = 0; number < steps.size(); number++) {
        const QJsonObject step = steps[number].toObject();
        QString place = QString("%1, step %2: ").arg(test["name"].toString()).arg(number);
        if (shows ? run.take(step) : run.waitsQuietly(step) && run.take(step) && run.isAsExpected(step)) {
            if (shows)
                say(place + describe(step) + " " + run.describe());
            continue;
        }
        say("FAILED " + place + describe(step));
        for (const QJsonValue line : step["fired"].toArray())
            say("    the chart takes the transition on line " + spell(line));
        for (const QJsonValue guess : step["guesses"].toArray())
            say("    " + guess["condition"].toString() + " is " + spell(guess["answer"]) +
                (suite.steered.contains(guess["condition"].toString())
                     ? "" : ", but the driver found no such part of a condition"));
        if (step["competed"].toBool())
            say("    transitions compete here, which Qt may settle in another way than the standard");
        say("    expected: " + run.expected + "\n    got:      " + run.got);
        return false;
    }
    return true;
}

// ---- The program.

static bool readFile(const QString &path, QByteArray &bytes) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        std::fprintf(stderr, "%s: %s\n", qUtf8Printable(path), qUtf8Printable(file.errorString()));
        return false;
    }
    bytes = file.readAll();
    return true;
}

static bool loads(Suite &suite) {
    const std::unique_ptr<QScxmlStateMachine> machine = load(suite);
    const QList<QScxmlError> errors = machine->parseErrors();
    for (const QScxmlError &error : errors)
        std::fprintf(stderr, "%s\n", qUtf8Printable(error.toString()));
    if (errors.empty() && !machine->dataModel())
        std::fprintf(stderr, "%s: Qt cannot interpret its datamodel\n", qUtf8Printable(suite.chartPath));
    return errors.empty() && machine->dataModel();
}

static bool prepare(Suite &suite, const QString &testsPath) {
    QByteArray tests;
    if (!readFile(suite.chartPath, suite.chart) || !readFile(testsPath, tests) || !loads(suite))
        return false;
    suite.json = QJsonDocument::fromJson(tests).object();
    if (!suite.json["tests"].isArray()) {
        std::fprintf(stderr, "%s: this is not from lurch tests\n", qUtf8Printable(testsPath));
        return false;
    }
    const QJsonArray charts = suite.json["charts"].toArray();
    suite.prefix = charts.empty() ? "" : charts[0].toString() + ".";
    for (const QJsonValue test : suite.json["tests"].toArray())
        for (const QJsonValue step : test["steps"].toArray())
            for (const QJsonValue guess : step["guesses"].toArray())
                suite.guesses << guess["condition"].toString();
    suite.guesses.removeDuplicates();
    std::stable_sort(suite.guesses.begin(), suite.guesses.end(),
                     [](const QString &a, const QString &b) { return a.size() > b.size(); });
    addHost(suite);
    return !suite.hasHost || loads(suite);
}

int main(int argc, char **argv) {
    Clock &clock = *new Clock; // the application owns it
    QCoreApplication::setEventDispatcher(&clock);
    QCoreApplication application(argc, argv);
    QLoggingCategory::setFilterRules("scxml.statemachine.debug=false");
    QStringList arguments = application.arguments().mid(1);
    bool shows = arguments.removeAll("--show");
    Suite suite;
    suite.chartPath = arguments.value(0, USUAL_CHART);
    if (!prepare(suite, arguments.value(1, USUAL_TESTS)))
        return 2;
    int passed = 0, failed = 0, skipped = 0;
    for (const QJsonValue test : suite.json["tests"].toArray()) {
        QString obstacle = obstacleTo(suite, test.toObject());
        if (!obstacle.isEmpty())
            say("skipped " + test["name"].toString() + ": " + obstacle);
        ++(!obstacle.isEmpty() ? skipped : passes(suite, clock, test.toObject(), shows) ? passed : failed);
    }
    say(QString("%1 passed, %2 failed, %3 skipped").arg(passed).arg(failed).arg(skipped));
    return failed || !passed;
}
