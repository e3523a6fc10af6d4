// Brings VTK's events to the viewer.
#include <vtkCommand.h>
#include <vtkNew.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>

#include "scene/display.hpp"
#include "scene/viewer.hpp"

namespace lockstep {
namespace {

// Events only change the state, and a timer draws. So a slow picture lets no events pile up.
constexpr unsigned long tick_milliseconds = 15;

class Events {
 public:
  Events(Viewer& viewer, vtkRenderWindowInteractor& interactor)
      : viewer_(viewer), interactor_(interactor) {}

  /// A frame that cannot be read or a screenshot that cannot be saved leaves the window open.
  void handle(vtkObject* /*sender*/, unsigned long event, void* /*data*/) {
    try {
      dispatch(event);
    } catch (const std::runtime_error& error) {
      viewer_.report(error.what());
    }
  }

 private:
  void dispatch(unsigned long event) {
    const int* place = interactor_.GetEventPosition();
    const Point at = {place[0] + 0.5, viewer_.renderer().size().height - place[1] - 0.5};
    switch (event) {
      case vtkCommand::TimerEvent:
        if (viewer_.update()) interactor_.GetRenderWindow()->SetWindowName(viewer_.title().c_str());
        return;
      case vtkCommand::KeyPressEvent:
        if (interactor_.GetKeySym() != nullptr && !viewer_.press_key(interactor_.GetKeySym()))
          interactor_.TerminateApp();
        return;
      case vtkCommand::LeftButtonPressEvent:
        return viewer_.press_button(at, interactor_.GetShiftKey() == 0);
      case vtkCommand::MiddleButtonPressEvent:
      case vtkCommand::RightButtonPressEvent:
        return viewer_.press_button(at, false);
      case vtkCommand::LeftButtonReleaseEvent:
      case vtkCommand::MiddleButtonReleaseEvent:
      case vtkCommand::RightButtonReleaseEvent:
        return viewer_.release_button(at);
      case vtkCommand::MouseMoveEvent:
        return viewer_.move_mouse(at);
      case vtkCommand::MouseWheelForwardEvent:
        return viewer_.zoom(1.15);
      case vtkCommand::MouseWheelBackwardEvent:
        return viewer_.zoom(1 / 1.15);
      case vtkCommand::ExitEvent:
        return interactor_.TerminateApp();
      default:
        return;
    }
  }

  Viewer& viewer_;
  vtkRenderWindowInteractor& interactor_;
};

}  // namespace

std::vector<std::string> run_window(const Subject& subject, const SceneOptions& options,
                                    std::FILE* out) {
  if (!options.follow) subject.input.frames_file();
  require_display();
  Viewer viewer(subject, options, out);
  const vtkNew<vtkRenderWindowInteractor> interactor;
  Events events(viewer, *interactor);
  interactor->SetInteractorStyle(nullptr);
  interactor->SetRenderWindow(viewer.renderer().window());
  viewer.renderer().window()->SetWindowName("Lockstep");
  viewer.update();
  interactor->Initialize();
  viewer.renderer().window()->SetWindowName(viewer.title().c_str());
  interactor->AddObserver(vtkCommand::AnyEvent, &events, &Events::handle);
  interactor->CreateRepeatingTimer(tick_milliseconds);
  interactor->Start();
  interactor->RemoveAllObservers();
  return viewer.screenshots();
}

}  // namespace lockstep
