package lint

// A Shape is the type of a Helm value, named as a message would name it.
type Shape string

// The shapes of Helm values.
const (
	Null    Shape = "null"
	Boolean Shape = "a boolean"
	Number  Shape = "a number"
	String  Shape = "a string"
	List    Shape = "a list"
	Map     Shape = "a map"
)

// ShapeOf returns the shape of a value as Helm's parsers produce it.
func ShapeOf(value any) Shape {
	switch value.(type) {
	case nil:
		return Null
	case bool:
		return Boolean
	case string:
		return String
	case []any:
		return List
	case map[string]any:
		return Map
	default:
		return Number
	}
}

// IsScalar reports whether s is a boolean, a number or a string.
func (s Shape) IsScalar() bool { return s == Boolean || s == Number || s == String }
