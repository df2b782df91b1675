// Runs Newtonsoft.Json for the `peers` program: each JSON line of input is a request, and gets one line in reply.
// A reply of null means that Newtonsoft.Json refused the text or the query.

using System.Diagnostics;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

var kept = new List<string>();
// Line numbers and dates cost time, and no query here needs them.
var settings = new JsonLoadSettings { LineInfoHandling = LineInfoHandling.Ignore };
using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
while (input.ReadLine() is { } line)
{
    var request = System.Text.Json.JsonSerializer.Deserialize<Dictionary<string, string>>(line)!;
    object? reply = request["op"] switch
    {
        "rewrite" => Try(() => Parse(request["text"]).ToString(Formatting.None)),
        "select" => Pointers(request["text"], request["query"]),
        "keep" => Keep(request["text"]),
        "select-kept" => kept.Select(text => Pointers(text, request["query"])).ToList(),
        "time-kept" => Time(request["query"]),
        var unknown => throw new ArgumentException($"unknown request {unknown}"),
    };
    Console.WriteLine(System.Text.Json.JsonSerializer.Serialize(reply));
}

JToken Parse(string text)
{
    using var reader = new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None };
    var root = JToken.ReadFrom(reader, settings);
    // Reading on makes anything but comments after the root an error, as in JToken.Parse.
    while (reader.Read()) { }
    return root;
}

bool Keep(string text)
{
    var parses = Try(() => Parse(text)) is not null;
    if (parses) kept.Add(text);
    return parses;
}

List<string>? Pointers(string text, string query) => Try(() => Parse(text).SelectTokens(query).Select(Pointer).ToList());

// The texts are already decoded, which is in Newtonsoft.Json's favour.
double Time(string query)
{
    var clock = Stopwatch.StartNew();
    foreach (var text in kept) Try(() => Parse(text).SelectTokens(query).ToList());
    return clock.Elapsed.TotalSeconds;
}

static string Pointer(JToken token) => token.Parent switch
{
    null => "",
    JArray array => $"{Pointer(array)}/{array.IndexOf(token)}",
    JObject parent => $"{Pointer(parent)}/{((JProperty)token).Name.Replace("~", "~0").Replace("/", "~1")}",
    var property => Pointer(property),
};

static T? Try<T>(Func<T> work) where T : class
{
    try { return work(); }
    catch (Exception) { return null; }
}
