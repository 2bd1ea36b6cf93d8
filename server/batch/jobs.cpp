#include "server/batch/jobs.h"

#include "server/batch/plan.h"

namespace hlsl_layout {

std::vector<Job> collectJobs(Inputs inputs) {
  inputs.takesExtraVariants = false;
  Plan plan(inputs);
  if (!plan.errors().empty())
    throw InputError("some inputs could not be read");
  std::vector<Job> jobs;
  for (const Plan::Entry& shader : plan.shaders())
    std::ranges::move(plan.jobsFor(shader.path), std::back_inserter(jobs));
  return jobs;
}

} // namespace hlsl_layout
