package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"path"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// builtins holds no function whose result varies from run to run.
var builtins map[string]builtin

// The functions evaluate templates, which call functions, so the table cannot be the variable's initial value.
func init() {
	builtins = map[string]builtin{
		"alltrue":    {1, ofList(truth(false))},
		"anytrue":    {1, ofList(truth(true))},
		"coalesce":   {1, coalesce},
		"compact":    {1, ofList(compact)},
		"concat":     {1, rearranged(stdlib.ConcatFunc, (*Value).Items)},
		"element":    {2, ofList(element)},
		"flatten":    {1, rearranged(stdlib.FlattenFunc, leaves)},
		"index":      {2, ofList(indexOf)},
		"keys":       {1, rearranged(stdlib.KeysFunc, keysOf)},
		"length":     {1, length},
		"lookup":     {2, lookup},
		"merge":      {0, merge},
		"one":        {1, ofList(one)},
		"sum":        {1, ofList(sum)},
		"values":     {1, rearranged(stdlib.ValuesFunc, (*Value).Items)},
		"setproduct": {2, setProduct},

		"tobool":       {1, converted(cty.Bool)},
		"tolist":       {1, converted(cty.List(cty.DynamicPseudoType))},
		"tomap":        {1, converted(cty.Map(cty.DynamicPseudoType))},
		"tonumber":     {1, converted(cty.Number)},
		"toset":        {1, converted(cty.Set(cty.DynamicPseudoType))},
		"tostring":     {1, converted(cty.String)},
		"sensitive":    {1, func(c *call) *Value { return c.run.Conceal(c.args[0]) }},
		"nonsensitive": {1, func(c *call) *Value { return c.args[0] }},

		"chomp":       {1, trimmed(func(s string) string { return strings.TrimRight(s, "\r\n") })},
		"trimspace":   {1, trimmed(strings.TrimSpace)},
		"endswith":    {2, predicate(strings.HasSuffix)},
		"startswith":  {2, predicate(strings.HasPrefix)},
		"strcontains": {2, predicate(strings.Contains)},
		"format":      {1, formatted(stdlib.FormatFunc)},
		"formatlist":  {1, formatted(stdlib.FormatListFunc)},
		"indent":      {2, indent},
		"join":        {2, join},
		"replace":     {3, replace},

		"base64decode": {1, ofString(base64Decode)},
		"base64encode": {1, mapped(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) })},
		"md5":          {1, mapped(func(s string) string { h := md5.Sum([]byte(s)); return hex.EncodeToString(h[:]) })},
		"sha1":         {1, mapped(func(s string) string { h := sha1.Sum([]byte(s)); return hex.EncodeToString(h[:]) })},
		"sha256":       {1, mapped(func(s string) string { h := sha256.Sum256([]byte(s)); return hex.EncodeToString(h[:]) })},
		"sha512":       {1, mapped(func(s string) string { h := sha512.Sum512([]byte(s)); return hex.EncodeToString(h[:]) })},
		"jsondecode":   {1, ofString(jsonDecode)},
		"jsonencode":   {1, jsonEncode},
		"yamldecode":   {1, yamlDecode},
		"yamlencode":   {1, yamlEncode},

		"abspath":        {1, func(c *call) *Value { return mapped(c.run.absolute)(c) }},
		"basename":       {1, mapped(path.Base)},
		"dirname":        {1, mapped(path.Dir)},
		"file":           {1, ofPath(file)},
		"filebase64":     {1, ofPath(fileBase64)},
		"fileexists":     {1, ofPath(fileExists)},
		"fileset":        {2, fileSet},
		"templatefile":   {2, ofPath(templateFile)},
		"templatestring": {2, ofString(templateString)},
	}
	for name, f := range map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc,
		"max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,
		"signum": stdlib.SignumFunc, "range": stdlib.RangeFunc, "chunklist": stdlib.ChunklistFunc,
		"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc, "formatdate": stdlib.FormatDateFunc,
		"timeadd": stdlib.TimeAddFunc, "lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "title": stdlib.TitleFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc,
		"substr": stdlib.SubstrFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "coalescelist": stdlib.CoalesceListFunc, "distinct": stdlib.DistinctFunc,
		"reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "zipmap": stdlib.ZipmapFunc,
		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
	} {
		builtins[name] = builtin{0, func(c *call) *Value { return c.apply(f) }}
	}
}
