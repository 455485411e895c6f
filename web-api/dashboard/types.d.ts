// The types that every module may name. Those of the API are generated from its OpenAPI document, so a field that
// the master drops or renames fails the check. .ci/run has the command.

type Content = import("./core/dom.js").Content;
type View = import("./core/view.js").View;
type Page = import("./core/view.js").Page;
type Column = import("./ui/table.js").Column;

declare namespace Api {
  type Schemas = import("berth-openapi").components["schemas"];
  type List<Item> = { items: Item[]; next_cursor?: string | null };
  type Work = Task | Experiment | Pipeline;
  type Kind = "task" | "experiment" | "pipeline";

  type Allocation = Schemas["Allocation"];
  type Amount = Schemas["Amount"];
  type Cluster = Schemas["Cluster"];
  type Event = Schemas["Event"];
  type Experiment = Schemas["Experiment"];
  type FailureGroup = Schemas["FailureGroup"];
  type FileEntry = Schemas["FileEntry"];
  type Info = Schemas["Info"];
  type Node = Schemas["Node"];
  type NoticeSettings = Schemas["NoticeSettings"];
  type Pipeline = Schemas["Pipeline"];
  type Pool = Schemas["Pool"];
  type PoolStatus = Schemas["PoolStatus"];
  type Removal = Schemas["Removal"];
  type Reservation = Schemas["Reservation"];
  type ResourceUse = Schemas["ResourceUse"];
  type Secret = Schemas["Secret"];
  type Series = Schemas["Series"];
  type StepProgress = Schemas["StepProgress"];
  type Task = Schemas["Task"];
  type TaskSpec = Schemas["TaskSpec"];
  type Token = Schemas["Token"];
}
