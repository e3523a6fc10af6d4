// Brings VTK's events to the viewer.
#include <vtkCommand.h>
#include <vtkNew.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>

#include <map>

#include "drawing/display.hpp"
#include "drawing/viewer.hpp"

namespace lockstep {
namespace {

// Events only change the state, and a timer draws. So a slow picture lets no events pile up.
constexpr unsigned long tick_milliseconds = 15;

class Events {
 public:
  Events(Viewer& viewer, vtkRenderWindowInteractor& interactor)
      : viewer_(viewer), interactor_(interactor) {
    on(vtkCommand::TimerEvent, [this] {
      if (viewer_.update()) interactor_.GetRenderWindow()->SetWindowName(viewer_.title().c_str());
    });
    on(vtkCommand::KeyPressEvent, [this] {
      const char* key = interactor_.GetKeySym();
      if (key != nullptr && !viewer_.press_key(key)) interactor_.TerminateApp();
    });
    for (const auto event :
         {vtkCommand::LeftButtonPressEvent, vtkCommand::LeftButtonDoubleClickEvent})
      on(event, [this] { viewer_.press_button(pointer(), interactor_.GetShiftKey() == 0); });
    for (const auto event : {vtkCommand::MiddleButtonPressEvent, vtkCommand::RightButtonPressEvent})
      on(event, [this] { viewer_.press_button(pointer(), false); });
    for (const auto event :
         {vtkCommand::LeftButtonReleaseEvent, vtkCommand::MiddleButtonReleaseEvent,
          vtkCommand::RightButtonReleaseEvent})
      on(event, [this] { viewer_.release_button(pointer()); });
    on(vtkCommand::MouseMoveEvent, [this] { viewer_.move_mouse(pointer()); });
    on(vtkCommand::MouseWheelForwardEvent, [this] { viewer_.zoom(1.15); });
    on(vtkCommand::MouseWheelBackwardEvent, [this] { viewer_.zoom(1 / 1.15); });
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() { interactor_.RemoveAllObservers(); }

 private:
  void on(unsigned long event, std::function<void()> action) {
    actions_[event] = std::move(action);
    interactor_.AddObserver(event, this, &Events::handle);
  }

  /// A frame that cannot be read or a screenshot that cannot be saved leaves the window open.
  void handle(vtkObject* /*sender*/, unsigned long event, void* /*data*/) {
    try {
      actions_.at(event)();
    } catch (const std::runtime_error& error) {
      viewer_.report(error.what());
    }
  }

  Point pointer() const {
    const int* place = interactor_.GetEventPosition();
    return {place[0] + 0.5, viewer_.renderer().size().height - place[1] - 0.5};
  }

  Viewer& viewer_;
  vtkRenderWindowInteractor& interactor_;
  std::map<unsigned long, std::function<void()>> actions_;
};

}  // namespace

std::vector<std::string> run_window(const Subject& subject, const SceneOptions& options,
                                    std::FILE* out) {
  if (!options.follow) subject.input.frames_file();
  require_display();
  Viewer viewer(subject, options, out);
  const vtkNew<vtkRenderWindowInteractor> interactor;

  interactor->SetInteractorStyle(nullptr);
  interactor->SetRenderWindow(viewer.renderer().window());
  viewer.renderer().window()->SetWindowName("Lockstep");
  viewer.update();
  interactor->Initialize();
  viewer.renderer().window()->SetWindowName(viewer.title().c_str());
  Events events(viewer, *interactor);
  interactor->CreateRepeatingTimer(tick_milliseconds);
  interactor->Start();

  return viewer.screenshots();
}

}  // namespace lockstep
