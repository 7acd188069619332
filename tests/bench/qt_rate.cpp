// Prints the events a second that Qt's SCXML interpreter takes on a random walk through a chart.
// usage: qt_rate CHART SECONDS WAIT_MS INPUT...
// It borrows the virtual clock of the suites' replayer, but prints nothing while it walks.
#define main replay_main
#include "qt_replay.cpp"
#undef main

#include <ctime>
#include <random>

int main(int argc, char **argv) {
    if (argc < 5)
        return std::cerr << "usage: qt_rate CHART SECONDS WAIT_MS INPUT...\n", 2;
    auto *clock = new VirtualClock;
    QCoreApplication::setEventDispatcher(clock);
    QCoreApplication application(argc, argv);
    QLoggingCategory::setFilterRules("*=false");
    QScxmlStateMachine *machine = QScxmlStateMachine::fromFile(argv[1]);
    if (!machine->parseErrors().isEmpty())
        return std::cerr << "error: Qt cannot read the chart\n", 2;

    const QStringList inputs = application.arguments().mid(4);
    const double seconds = std::stod(argv[2]);
    const int wait = std::stoi(argv[3]);
    long events = 0;
    machine->connectToEvent("*", [&](const QScxmlEvent &) { events++; });
    machine->start();
    clock->settle();

    std::mt19937 random;
    const std::clock_t began = std::clock();
    auto elapsed = [&] { return double(std::clock() - began) / CLOCKS_PER_SEC; };
    while (elapsed() < seconds)
        for (int step = 0; step < 100; step++) {
            const long before = events;
            const qsizetype choice = random() % (inputs.size() + 1);
            if (choice < inputs.size())
                machine->submitEvent(inputs[choice]);
            else
                clock->advance(wait);
            clock->settle();
            events += events == before; // lurch counts a wait that fires no timer as a step too
        }
    if (!machine->isRunning())
        return std::cerr << "error: the chart stopped\n", 1;
    std::cout << events / elapsed() << '\n';
}
