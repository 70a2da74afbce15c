#include "readers.h"

#include <memory>
#include <stdexcept>

#include <hindsight/app/plan/config.h>
#include <hindsight/app/plan/run_plan.h>
#include <hindsight/common/maps/image/ros_map.h>
#include <hindsight/common/maps/scenario.h>
#include <hindsight/common/support/text.h>
#include <hindsight/hac/agent.h>
#include <hindsight/hac/baselines/hiro.h>
#include <hindsight/hac/mujoco/description.h>
#include <hindsight/hac/mujoco/robot.h>
#include <hindsight/hac/table/table_chooser.h>
#include <hindsight/hac/tasks/point_maze.h>
#include <hindsight/hierq/agent.h>
#include <hindsight/hierq/grid.h>

#include "support/scratch.h"

namespace hindsight::test {
namespace {

using Seeds = std::vector<std::string>;

constexpr int kSubjects = 5;
constexpr int kStepLimit = 20;
constexpr int kStepsTrained = 70;

std::filesystem::path scratch_file(std::string_view name) {
  static const Scratch scratch;
  return scratch / name;
}

std::filesystem::path file_with(std::string_view bytes) {
  write_bytes(scratch_file("input.toml"), bytes);
  return scratch_file("input.toml");
}

const hac::Task& maze() {
  static const hac::Task task = hac::point_maze(hac::named_maze("u")->map, kStepLimit);
  return task;
}

// The maze's ball, with an orientation that never changes.
const hac::Task& walker() {
  struct Upright final : Environment<Vector> {
    void reset(const EpisodeKey& episode, Vector& state, Vector& goal) override {
      ball->reset(episode, place, goal);
      show(state);
    }
    Ending step(const Vector& action, Vector& state) override {
      const Ending ending = ball->step(action, place);
      show(state);
      return ending;
    }
    void show(Vector& state) const { state = {place[0], place[1], place[2], place[3], 1, 0, 0, 0}; }

    std::unique_ptr<Environment<Vector>> ball = maze().make_environment();
    Vector place = Vector(4);
  };
  static const hac::Task task = [] {
    hac::Task upright = maze();
    upright.make_environment = [] { return std::make_unique<Upright>(); };
    upright.state_size = 8;
    upright.state_bounds.resize(8, {-1, 1});
    upright.heading = {.position = 0, .orientation = 4, .velocity = 2};
    for (hac::Coordinate& coordinate : upright.goal.coordinates) coordinate.location = true;
    return upright;
  }();
  return task;
}

hierq::Task grid(double slip) {
  hierq::Task task = hierq::Grid(parse_map("....\n.#H.\n....\n"), {slip, kStepLimit}).task();
  task.calibrate = {};
  return task;
}

std::unique_ptr<Agent> make_agent(Subject subject) {
  Options options{.horizon = 3, .threads = 1, .validation_interval = kMaxCount};
  if (subject == Subject::kHierQ) return std::make_unique<hierq::Agent>(grid(0.1), options);
  if (subject == Subject::kOnlineHierQ) {
    options.preset = Preset::kPaper;
    return std::make_unique<hierq::Agent>(grid(0), options);
  }
  const auto shrink = [](auto settings) {
    settings.hidden_width = 4;
    settings.place_cells = 4;
    settings.hidden_depth = 1;
    settings.batch_size = 16;
    settings.updates_per_step = 0.3;
    settings.replay_steps = 1024;
    return settings;
  };
  if (subject == Subject::kHac) {
    return std::make_unique<hac::Agent>(maze(), options,
                                        shrink(hac::Settings{.top = hac::Top::kNetwork}));
  }
  if (subject == Subject::kTable) {
    const hac::Settings settings{
        .top = hac::Top::kTable, .cell_scale = 0.3, .running_normalization = true};
    return std::make_unique<hac::Agent>(walker(), options, shrink(settings));
  }
  return std::make_unique<hac::Agent>(
      hac::hiro::planner({.networks = shrink(hac::hiro::Settings{}.networks)}), maze(), options);
}

// Ends training as an interruption does, since the evaluation that would follow takes the longest.
void train_on(Agent& agent, int steps) {
  struct Stop final : Monitor {
    void on_pause(const Summary& so_far) override { done = so_far.steps >= last; }
    bool interrupted() override { return done; }
    std::int64_t last = 0;
    bool done = false;
  } stop;
  stop.last = agent.summary().steps + steps;
  agent.train({.max_steps = stop.last, .target_success = kNever}, stop);
}

// Training halves a cell only after many failures, which would make every input slow.
void halve_first_cell(hac::Agent& agent) {
  const auto& table = dynamic_cast<const hac::TableChooser&>(agent.top());
  const_cast<hac::Atlas&>(table.atlas()).refine(0);
}

const Tensors& saved(Subject subject, bool checkpoint) {
  static std::map<Subject, std::pair<Tensors, Tensors>> files;
  if (!files.contains(subject)) {
    const auto agent = make_agent(subject);
    train_on(*agent, kStepsTrained);
    if (subject == Subject::kTable) halve_first_cell(dynamic_cast<hac::Agent&>(*agent));
    do {
      train_on(*agent, 1);
      agent->save_checkpoint(scratch_file("checkpoint"));
    } while (!Archive::open(scratch_file("checkpoint"), "checkpoint").contains("lane.0.actions"));
    agent->save_policy(scratch_file("policy"));
    files[subject] = {Tensors::read(scratch_file("policy")),
                      Tensors::read(scratch_file("checkpoint"))};
  }
  return checkpoint ? files[subject].second : files[subject].first;
}

// The first byte picks the subject, and the rest edit its file.
template <bool kCheckpoint>
void read_edited(std::string_view input) {
  if (input.empty()) return;
  const auto subject = static_cast<Subject>(static_cast<unsigned char>(input[0]) % kSubjects);
  Tensors file = saved(subject, kCheckpoint);
  file.edit(input.substr(1));
  (kCheckpoint ? load_and_train : load_and_act)(subject, file);
}

// Each is one byte short of its first edit.
Seeds subject_seeds() {
  Seeds seeds;
  for (char subject = 0; subject < kSubjects; ++subject) seeds.emplace_back(8, subject);
  return seeds;
}

// The first byte picks the options.
void read_texts(std::string_view input) {
  if (input.empty()) return;
  const int choice = static_cast<unsigned char>(input[0]);
  const Map map = parse_map(input.substr(1), {static_cast<MapOptions::Wall>(choice % 3),
                                              static_cast<MapOptions::Margin>(choice / 3 % 3),
                                              static_cast<MapOptions::LetterC>(choice / 9 % 3)});
  if (parse_map(to_text(map), {.map_c = MapOptions::LetterC::kMark}) != map) {
    throw std::logic_error("the map does not read back");
  }
  describe(map);
  hierq::Grid(map).task();
}

Seeds map_seeds() {
  return {"H#####\n#S.G#\n#.H.#\n#####\n", "Htype octile\nheight 2\nwidth 3\nmap\n..@\nT..\n",
          "I1,1,1,1\r\n1,0,0,1\r\n1,1,1,1\r\n",
          "I[[1, 1, 1, 1],\n [1, 'r', \"g\", 1],\n [1, 0, 0, 1]]", "H\xEF\xBB\xBF\"#\";S;;G\n"};
}

// A description and then, after a form feed, its image: so it never leads to another file.
void read_ros_map(std::string_view input) {
  const std::size_t end = std::min(input.find('\f'), input.size());
  const RosMap ros = parse_ros_yaml(text::lines(input.substr(0, end)));
  const Map map = ros.apply(decode_image(input.substr(std::min(end + 1, input.size()))));
  const RosMap copy = parse_ros_yaml(text::lines(to_ros_yaml(*map.frame(), "map.pgm")));
  if (copy.apply(decode_image(to_pgm(map))) != map)
    throw std::logic_error("the image does not read back");
  if (map.tiles().size() > 10'000) return;  // the rest would only be slow
  hierq::Grid(map).task();
  const auto maze = hac::point_maze(map).make_environment();
  Vector state, goal;
  maze->reset({0, 0, /*training=*/true}, state, goal);
  for (int step = 0; step < 100; ++step) maze->step({1, 0.3F}, state);
}

Seeds ros_seeds() {
  const std::string yaml = to_ros_yaml({0.6, -1, 2}, "map.pgm") + "mode: trinary\n\f";
  return {yaml + "P2\n# c\n3 2 255\n254 254 254 0 205 254\n", yaml + "P5 3 1 255\n\xFE\xFE\xFE",
          yaml + read_bytes(HINDSIGHT_FIXTURES "/corridor.png")};
}

void read_scenario_text(std::string_view input) {
  static const hierq::Grid rooms(hierq::four_rooms());
  rooms.scenario(parse_scenario(input));
}

Seeds scenario_seeds() { return {"version 1\n0\trooms.map\t13\t13\t1\t1\t11\t11\t20.5\n"}; }

// A task file is tried on the example's model, and never leads to another file.
void read_task_file([[maybe_unused]] std::string_view input) {
#ifdef HINDSIGHT_HAS_MUJOCO
  if (hac::mujoco::parse_description(input).model != "arm.xml") return;
  write_bytes(scratch_file("arm.xml"), read_bytes(HINDSIGHT_EXAMPLES "/robot/arm.xml"));
  const hac::Task task = hac::mujoco_task(file_with(input));
  Vector state, goal;
  task.make_environment()->reset({0, 0, /*training=*/true}, state, goal);
#endif
}

Seeds task_seeds() {
  Seeds seeds{read_bytes(HINDSIGHT_EXAMPLES "/robot/arm.toml")};
  for (const std::string_view name : hac::kRobotNames) {
    seeds.push_back(read_bytes(HINDSIGHT_ROBOTS "/" + std::string(name) + ".toml"));
  }
  return seeds;
}

// Nor does a config.
void read_config_file(std::string_view input) {
  app::RunRequest asked = app::read_config(file_with(input));
  asked.erase("map");
  const app::Assignment* task = asked.find("task");
  if (task == nullptr || (task->value != "four-rooms" && task->value != "point-maze")) return;
  const app::RunPlan plan(asked);
}

Seeds config_seeds() {
  return {"task = \"four-rooms\"\nlevels = 2 # two\nslip = 0.1\ntarget_success = \"none\"\n",
          "task = 'point-maze'\r\nmax-steps = 1e5\r\nsigmoid_q = true\r\ngamma = [0.9]\r\n"};
}

void read_archive(std::string_view input) { Archive::open(file_with(input), "policy"); }

Seeds archive_seeds() {
  policy_of(Subject::kOnlineHierQ).write(scratch_file("policy"));
  return {read_bytes(scratch_file("policy"))};
}

}  // namespace

const std::vector<Reader>& readers() {
  static const std::vector<Reader> all = {{"map", read_texts, map_seeds},
                                          {"image", read_ros_map, ros_seeds},
                                          {"scenario", read_scenario_text, scenario_seeds},
                                          {"task", read_task_file, task_seeds},
                                          {"config", read_config_file, config_seeds},
                                          {"archive", read_archive, archive_seeds},
                                          {"policy", read_edited<false>, subject_seeds},
                                          {"checkpoint", read_edited<true>, subject_seeds}};
  return all;
}

const Tensors& policy_of(Subject subject) { return saved(subject, /*checkpoint=*/false); }
const Tensors& checkpoint_of(Subject subject) { return saved(subject, /*checkpoint=*/true); }

void load_and_act(Subject subject, const Tensors& policy) {
  const std::filesystem::path path = scratch_file("policy");
  policy.write(path);
  const EvaluationRequest request{.episodes = 2, .on_transition = [](int, const Transition&) {}};
  if (subject == Subject::kHierQ || subject == Subject::kOnlineHierQ) {
    hierq::evaluate(hierq::Policy::load(path), grid(0), request);
  } else {
    hac::Policy::load(path).evaluate(subject == Subject::kTable ? walker() : maze(), request);
  }
}

void load_and_train(Subject subject, const Tensors& checkpoint) {
  checkpoint.write(scratch_file("checkpoint"));
  const auto agent = make_agent(subject);
  agent->load_checkpoint(scratch_file("checkpoint"));
  train_on(*agent, 2 * kStepLimit);
  agent->evaluate({.episodes = 1});
}

}  // namespace hindsight::test
