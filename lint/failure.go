package lint

// A Stage is a step on the way from values to running objects.
type Stage int

// The stages at which a release can fail, in order.
const (
	// Schema is the merge with the chart's defaults, and values.schema.json.
	Schema Stage = iota + 1
	// Rendering is the execution of templates.
	Rendering
	// Parsing is Helm's reading of the rendered YAML.
	Parsing
	// Decoding is the Kubernetes API's reading of a manifest into its type.
	Decoding
	// Validation is the API's check of what it has decoded.
	Validation
	// UnknownField is a field that the API does not know, and drops or refuses.
	UnknownField
)

// A Code says in which way the Kubernetes API finds fault with a field.
type Code int

// The codes. A failure that is not the API's has none, which is the zero Code.
const (
	// BadValue is any fault that has no code of its own.
	BadValue Code = iota + 1
	// BadShape is a value of another shape than the field has.
	BadShape
	// BadQuantity is a value that is no quantity, such as 512MB.
	BadQuantity
	// BadKey is a key that a map does not take, whatever its value.
	BadKey
	// Conflict is a field that is valid alone, but not beside another.
	Conflict
	// NotFound is a name that nothing in the object has, such as that of a mount's volume.
	NotFound
	// Repeated is the key of a list item that an earlier item has too, in a list
	// where only server-side apply refuses that. With a Cause, it is a YAML key.
	Repeated
	// NotServed is an apiVersion or a kind that the cluster does not have.
	NotServed
	// Deprecated is what the API accepts with a warning that it has no effect, or soon will have none.
	Deprecated
	// Discouraged is what the API accepts with any other warning.
	Discouraged
	// Dangling is a reference that the API accepts, and that leads nowhere.
	Dangling
	// Unusable is a value that the API accepts, and that the next program will not.
	Unusable
	// Denied is what Pod Security, a LimitRange or a ValidatingAdmissionPolicy does not admit.
	Denied
)

// A Failure is something that stops a deploy, or that the API objects to, traced
// to its cause by experiment. If it has neither a Culprit nor a Missing path, the
// chart is at fault.
type Failure struct {
	Stage Stage
	// Cause is the reason in the words of the schema, the template or the parser.
	// It is the API's only where Want does not say it all.
	Cause string
	// Deploys says that the deploy may go through all the same. When, if not
	// empty, completes "Kubernetes refuses it …".
	Deploys bool
	When    string
	// Refused says that the chart stopped on purpose: by required or fail, or
	// by a schema that forbids the key.
	Refused bool
	// InTpl says that the failure is in the text of a value, which the chart
	// renders as a template.
	InTpl bool

	// Kind, Name and Field say where in a manifest the API finds fault, and Want
	// completes "Field must be …". Choices are the field's valid values, the
	// keys of the map that it has to be or, for UnknownField, the fields beside it.
	Kind    string
	Name    string
	Field   Path
	Want    string
	Choices []string
	// Code is Want for a program. WantShape is the field's shape, for BadShape.
	Code      Code
	WantShape Shape

	// Culprit is the outermost override that is wrong.
	Culprit *Override
	// Need is the shape that the chart needs in the culprit's place, if known.
	// It is the culprit's own shape when only its content is wrong. NeedItems
	// is the shape of the items of a list.
	Need, NeedItems Shape
	// ByKey says that it is the culprit's key that is wrong, not its value.
	ByKey bool
	// Unquoted says that the template prints the culprit with no quotes, so
	// that YAML makes something else of it.
	Unquoted bool
	// AsYAML says that the culprit is a string which the chart takes for YAML.
	AsYAML bool
	// Missing is a value that the chart needs and that no layer gives.
	Missing Path
	// Involved are the other overrides without which the failure goes away.
	Involved []*Override
}
